// Package logs makes a task of a plant's recorded data, with the model of package dynamics in place of a simulator.
//
// An episode is a stretch of the logs, as it would have gone with other actions: it has that stretch's
// set points, and as its loads and noise whatever the model missed there. The baseline repeats the logged
// actions, so its score is what the plant really earned.
package logs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/strategies/samodel"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
)

// Name is the task's.
const Name = "logs"

const (
	// The model learns from at most mostSteps, in games of at least leastGame if the segments allow.
	mostSteps, leastGame    = 60_000, 200
	mostColumns, mostLength = 64, 5000
)

// Options are the keys of the task.
type Options struct {
	Source
	Directory   string            `json:"directory" help:"folder of the files; by default that of the experiment file"`
	MaxSteps    int               `json:"max_steps" help:"steps of an episode, which is a stretch of the logs; fewer if most runs between gaps are shorter"`
	Action      json.RawMessage   `json:"action" help:"columns that the controller sets, with their bounds, as in {power: [0, 100]}; without bounds, those of the logs"`
	Observation []string          `json:"observation" help:"columns that the controller sees: measurements, set points and measured loads"`
	Reward      string            `json:"reward" help:"expression of a step's reward, over those columns"`
	Define      map[string]string `json:"define,omitempty" help:"named expressions that the others can use"`
}

// DefaultOptions returns those that a user need not give.
func DefaultOptions() Options { return Options{MaxSteps: leastGame} }

// Task is safe for concurrent use.
type Task struct {
	options Options
	spec    envs.Spec
	spans   []netlist.Span
	plan    sheet.Plan
	sheet   *sheet.Sheet
	// episodes are the games as a learner takes them.
	games    []segment
	episodes []*evolve.Transitions
	world    func() *dynamics.World
}

// Open reads the logs, and refuses them if no model of them could be trusted.
func Open(ctx context.Context, o Options) (*Task, error) {
	columns, err := o.columns()
	if err != nil {
		return nil, err
	}
	t := &Task{options: o, plan: sheet.Plan{Seconds: 1, Define: o.Define}}
	for _, c := range columns {
		t.plan.Variables = append(t.plan.Variables, c.name)
	}
	if _, err := compile(t.plan, o.Reward); err != nil { // before the reading, which may take a while
		return nil, err
	}
	n := len(o.Observation)
	r, err := o.read(o.Directory, columns, n)
	if err != nil {
		return nil, err
	}
	t.plan.Seconds, t.games = r.seconds, r.games(func(steps int) int { return max(steps/max(o.MaxSteps, leastGame), 1) }, mostSteps)
	t.spec = envs.Spec{
		Name: Name, Version: 1, Observations: n, MaxSteps: episodeLength(t.games, o.MaxSteps), Baseline: "the logged actions",
		Names: envs.Names{Observations: o.Observation, Actions: t.plan.Variables[n:]}, Software: map[string]string{},
	}
	for i, file := range t.Files() {
		t.spec.Software[file] = "sha256:" + r.hashes[i]
	}
	if err := cmp.Or(checkAmount(t.games, r.rows), t.bound(columns[n:]), t.spec.Check()); err != nil {
		return nil, err
	}
	if err := t.prepare(); err != nil {
		return nil, err
	}
	if t.spec.Modelled, err = t.assess(ctx, r.rows); err != nil {
		return nil, err
	}
	return t, nil
}

// columns returns the observation's, then the action's.
func (o Options) columns() ([]column, error) {
	actions, err := sheet.ParseActions(o.Action)
	switch {
	case err != nil:
		return nil, err
	case len(o.Observation) == 0:
		return nil, evolve.Refuse("options.observation", "name the columns that the controller sees, as in [temperature, wanted]")
	case o.Reward == "":
		return nil, evolve.Refuse("options.reward", "give an expression, such as -abs(temperature - wanted)")
	case len(o.Observation)+len(actions) > mostColumns:
		return nil, evolve.Refuse("options.observation", "with the action it may have up to %d columns", mostColumns)
	}
	columns := unbounded(o.Observation)
	for _, a := range actions {
		if slices.Contains(o.Observation, a.Name) {
			return nil, evolve.Refuse("options.observation", "%q is an action, and the controller remembers those itself", a.Name)
		}
		if columns = append(columns, unbounded([]string{a.Name})...); a.Bounded {
			columns[len(columns)-1] = column{a.Name, a.Low, a.High}
		}
	}
	return columns, evolve.Within("options.max_steps", o.MaxSteps, 1, mostLength)
}

// prepare turns the games into episodes, by the plan as it now is.
func (t *Task) prepare() (err error) {
	if t.sheet, err = compile(t.plan, t.options.Reward); err != nil {
		return err
	}
	spec := t.learned()
	t.episodes = nil
	for _, g := range t.games {
		played := g.played(spec)
		if played.Rewards, played.Excess, err = judge(played, spec, t.sheet); err != nil {
			return err
		}
		t.episodes = append(t.episodes, played)
	}
	t.world = sync.OnceValue(func() *dynamics.World {
		w, _ := t.fit(context.Background(), len(t.games)) // Only its context could end it.
		w.Confine()
		return w
	})
	return nil
}

// reach returns the extremes of a column.
func (t *Task) reach(column int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, g := range t.games {
		for _, row := range g {
			low, high = min(low, row[column]), max(high, row[column])
		}
	}
	return low, high
}

// bound gives each action without bounds those that the logs reach. Where the logs use only a small part
// of the bounds, that is the action's span: a learner's noise and steps would be too coarse for the whole.
func (t *Task) bound(actions []column) error {
	for i, c := range actions {
		low, high := t.reach(t.spec.Observations + i)
		if low == high {
			return fmt.Errorf("the logs cannot show what %s does: it is always %g. %s", c.name, low, remedy)
		} else if math.IsInf(c.low, 0) {
			c.low, c.high = low, high
		}
		room, width := (high-low)/10, c.high-c.low
		span := netlist.Span{Low: max((low-room-c.low)/width, 0), High: min((high+room-c.low)/width, 1)}
		if span.High-span.Low > 0.5 {
			span = netlist.Whole
		}
		t.spec.Actions.Low, t.spec.Actions.High, t.spans = append(t.spec.Actions.Low, c.low), append(t.spec.Actions.High, c.high), append(t.spans, span)
	}
	return nil
}

// Spec implements [envs.Task].
func (t *Task) Spec() envs.Spec { return t.spec }

// WithLimits implements [envs.Limiter].
func (t *Task) WithLimits(limits []envs.Limit) (envs.Stepper, error) {
	limited := *t
	limited.spec.Limits, limited.plan.Limits = limits, limits
	return &limited, limited.prepare()
}

// Folder implements [envs.Sourced].
func (t *Task) Folder() string { return t.options.Directory }

// Files implements [envs.Sourced].
func (t *Task) Files() (files []string) {
	for _, file := range t.options.Files {
		files = append(files, path.Clean(filepath.ToSlash(file)))
	}
	return files
}

// Logged fits the model of all the logs, when that is first needed.
func (t *Task) Logged() samodel.Logged {
	return samodel.Logged{World: t.world(), Episodes: t.episodes, Spans: t.spans}
}

// learned returns the task's description as the model has it, with only the span of each action.
func (t *Task) learned() envs.Spec {
	spec, all := t.spec, t.spec.Actions
	spec.Rewarded = slices.DeleteFunc(slices.Clone(t.sheet.Reads()), func(i int) bool { return i >= spec.Observations })
	spec.Actions = envs.ActionSpace{Low: slices.Clone(all.Low), High: slices.Clone(all.High)}
	for i, span := range t.spans {
		if width := all.High[i] - all.Low[i]; span != netlist.Whole {
			spec.Actions.Low[i], spec.Actions.High[i] = math.FMA(width, span.Low, all.Low[i]), math.FMA(width, span.High, all.Low[i])
		}
	}
	return spec
}
