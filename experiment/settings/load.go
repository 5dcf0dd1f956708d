// Package settings resolves an experiment from a task's preset, a file,
// variables and flags, each of which beats those before it.
package settings

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/rollout"
)

// Input is what a user gave.
type Input struct {
	// TaskOrFile is a task's name, or a path that ends in .yaml, .yml, .toml or .json.
	TaskOrFile string
	// Flags maps the flags that were given and are named after a setting, such
	// as "trials", to their text. "algorithm" takes names with commas.
	Flags map[string]string
	// Set holds "key=value" pairs, and Sweep "key=a,b,c".
	Set, Sweep []string
	// Environ is in the form of os.Environ.
	Environ []string
	Access  catalogue.Access
	// Champion returns the best network of a stored batch, for "start: batch:NAME".
	Champion func(ctx context.Context, batch string) (export.Controller, error)
	// Batches returns a stored batch's task and episodes. Without it "experience" is ignored, as suits a command that trains nothing.
	Batches func(ctx context.Context, batch string) (envs.Spec, []*evolve.Transitions, error)
}

// shared holds the settings that are not a single trial's.
type shared struct {
	Limits    map[string]string    `json:"limits,omitempty" help:"named conditions that must never hold, such as {too_hot: 'temperature > 365'}; they rank before the score"`
	SetPoints experiment.SetPoints `json:"set_points,omitempty" help:"measurements with their set points, such as {temperature: wanted}, for evaluate and reports"`
	Algorithm []string             `json:"algorithm" help:"one algorithm, or a list of them to compare"`
	Trials    int                  `json:"trials" help:"trials of each variant"`
	Seed      uint64               `json:"seed" help:"the seed that all randomness follows from"`
	experiment.Stop
	HeldOut      int             `json:"held_out" help:"fresh episodes that score each trial's controller"`
	HeldOutShare float64         `json:"held_out_share" help:"raises held_out to this share of a trial's evaluations, up to 400; by default 0 if held_out is given"`
	CommonSeeds  bool            `json:"common_seeds" help:"all trials are tested on the same seeds, so that the baseline plays those once; by default true on your own task"`
	Final        float64         `json:"final" help:"share of a trial's episodes that the race for its controller may add; 0 hands over the champion"`
	Start        *node           `json:"start" help:"network to start from: an exported JSON file, or batch:NAME for that batch's best champion"`
	Experience   *node           `json:"experience" help:"what sa-model knows before its first episode: CSV files of logs, or batch:NAME for that batch's episodes"`
	Columns      []string        `json:"columns" help:"settings to show as result columns; by default those that variants or a sweep vary"`
	Simulator    rollout.Options `json:"simulator"`
}

// labelled holds what only a variant has.
type labelled struct {
	Label string `json:"label"`
}

const algorithmKey = "algorithm"

var (
	sharedType   = reflect.TypeFor[shared]()
	labelledType = reflect.TypeFor[labelled]()
	settingsType = reflect.TypeFor[trial.Settings]()
)

func schemaFor(kind catalogue.Kind) schema {
	return slices.Concat(schemaOf(sharedType, ""), variantSchema(), optionsSchema(kind))
}

func optionsSchema(kind catalogue.Kind) schema {
	if kind.Options == nil {
		return nil
	}
	return schemaOf(reflect.TypeOf(kind.Options()).Elem(), "options.")
}

// request is an input whose every key and value has been checked on its own.
type request struct {
	// path is the experiment file's, if there is one.
	task, path             string
	kind                   catalogue.Kind
	file, variables, flags layer
	entries                []entry
	axes                   []axis
	warnings               []string
	opened                 envs.Task
}

// Loaded is an experiment with its open task.
type Loaded struct {
	Experiment experiment.Experiment
	Task       envs.Task
	Warnings   []string
}

// Open resolves an experiment. It opens the task to learn its dimensions, and
// changes nothing. Each error names the key, the value and where it was written.
func Open(ctx context.Context, in Input) (l Loaded, err error) {
	r, err := read(in)
	if err == nil {
		l.Experiment, err = r.resolve(ctx, in)
	}
	if err != nil {
		return Loaded{}, err
	}
	l.Task, l.Warnings = r.opened, append(r.warnings, advise(l.Experiment)...)
	return l, nil
}

// Load is [Open] for a caller that needs no task.
func Load(ctx context.Context, in Input) (e experiment.Experiment, warnings []string, err error) {
	l, err := Open(ctx, in)
	return l.Experiment, l.Warnings, err
}

func read(in Input) (*request, error) {
	root := &node{kind: mapping}
	r := &request{task: in.TaskOrFile}
	var err error
	if parserFor(in.TaskOrFile) != nil {
		r.path = in.TaskOrFile
		if root, err = readExperiment(in.TaskOrFile); err == nil {
			err = r.readTask(root)
		}
	} else if r.kind, err = catalogue.Find(r.task); err != nil {
		if info, missing := os.Stat(r.task); missing == nil && !info.IsDir() {
			err = fmt.Errorf("%q is not a task, and the name of an experiment file ends in .yaml, .toml or .json", r.task)
		}
		if _, drafts := catalogue.Drafter(r.task); drafts {
			err = fmt.Errorf(`%q needs an experiment file, which "evolane init" writes for it`, r.task)
		}
	}
	if err != nil {
		return nil, err
	}
	return r, r.readSettings(root, in)
}

// take removes a key that is not a plain setting from a file's top level.
func take(root *node, key string) (*node, error) {
	matches := func(n *node) bool { return canonical(n.key) == key }
	i := slices.IndexFunc(root.children, matches)
	if i < 0 {
		return nil, nil
	}
	taken := root.children[i]
	root.children = slices.Delete(root.children, i, i+1)
	if i := slices.IndexFunc(root.children, matches); i >= 0 {
		return nil, root.children[i].from.errorf("%q is already set at %v", root.children[i].key, taken.from)
	}
	return taken, nil
}

func (r *request) readTask(root *node) error {
	task, err := take(root, "task")
	if err != nil {
		return err
	}
	if task == nil {
		return origin{source: root.from.source}.errorf(`the key "task" is missing, as in "task: halfcheetah-v4"`)
	}
	if err := decode(task, reflect.ValueOf(&r.task).Elem(), "task"); err != nil {
		return err
	}
	if r.kind, err = catalogue.Find(r.task); err != nil {
		return task.from.errorf("%w", err)
	}
	return nil
}

func (r *request) readSettings(root *node, in Input) error {
	s := schemaFor(r.kind)
	variants, err := take(root, "variants")
	if err != nil {
		return err
	}
	sweep, err := take(root, "sweep")
	if err != nil {
		return err
	}
	if err = s.collect(&r.file, root, ""); err != nil {
		return err
	}
	if r.entries, err = s.readEntries(variants); err != nil {
		return err
	}
	if r.variables, r.warnings, err = s.fromVariables(in.Environ); err != nil {
		return err
	}
	if r.flags, err = s.fromFlags(in.Flags, in.Set, merge(r.file, r.variables)); err != nil {
		return err
	}
	return r.readAxes(s, sweep, in.Sweep)
}

// readAxes keeps the file's axes that no flag or variable overrides, and adds those of --sweep.
func (r *request) readAxes(s schema, inFile *node, flags []string) error {
	inFlags, err := sweepNode(flags)
	if err != nil {
		return err
	}
	flagged, err := s.readSweep(inFlags, "")
	if err != nil {
		return err
	}
	overrides := slices.Concat(r.flags, r.variables)
	for _, values := range flagged {
		if key := values[0].field.key; r.flags.get(key) != nil {
			return inFlags.from.errorf("%q is also given by --set", key)
		}
		overrides = append(overrides, values[0])
	}
	r.axes, err = s.readSweep(inFile, "")
	r.axes = slices.DeleteFunc(r.axes, func(values axis) bool { return overrides.get(values[0].field.key) != nil })
	r.axes = append(r.axes, flagged...)
	return err
}

func (r *request) definition(given layer) (experiment.TaskDefinition, error) {
	var s shared
	given.applyTo(&s)
	task := experiment.TaskDefinition{Name: r.task, Limits: s.Limits}
	if r.kind.Options == nil {
		return task, nil
	}
	options := r.kind.Options()
	given.applyTo(options)
	r.placeDirectory(options, given)
	err := gatherParts(options)
	if err != nil {
		return task, err
	}
	task.Options, err = json.Marshal(options)
	return task, err
}

// locate adds to a setting's error where its value was written.
func locate(err error, given layer) error {
	if fault, ok := err.(*expression.Error); ok { //nolint:errorlint // a wrapped one has been explained
		err = &evolve.SettingError{Key: "options." + fault.Key, Reason: fault.Problem.Error()}
	}
	var setting *evolve.SettingError
	if errors.As(err, &setting) {
		for _, section := range []string{"", "simulator.", "options."} {
			if from, ok := given.originOf(section + setting.Key); ok {
				return from.errorf("%w", err)
			}
		}
	}
	return err
}
