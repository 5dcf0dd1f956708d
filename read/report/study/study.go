// Package study sorts the trials of some batches into groups that may be pooled,
// and compares the groups at a budget that all have reached.
package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/read/results"
)

// Study is some batches, read together.
type Study struct {
	Batches []*results.Batch
	Tasks   []*Task
}

// Task holds the groups whose scores can be compared: those on one task, with
// the same options and versions.
type Task struct {
	Name    string
	Spec    envs.Spec
	Batches []*results.Batch
	Groups  []*Group
	// Cut is the budget at which the groups are compared.
	Cut  int
	Unit Unit
	// Extensions hold the finished runs that went further.
	Extensions []*Extension
	// Repeats counts the runs of trials that another batch or variant has too.
	Repeats int
	// Varied are the settings that tell groups apart.
	Varied []string
	// StageUnit follows the figure of a curriculum's stage. It may be empty.
	StageUnit string
}

// Group holds distinct trials that differ in nothing but their seeds, and in how far they ran.
type Group struct {
	// Label is unique within the task.
	Label, Algorithm string
	// Batch is the first of the group's batches.
	Batch *results.Batch
	// Settings has each setting that the algorithm reads, under its full key.
	Settings map[string]any
	Trials   []*Trial
	// Finished are the trials that have reached the cut and have a champion. Only they enter statistics.
	Finished, Unfinished []*Trial
	// Twin, if set, is an earlier group with the very same evaluations, as when the
	// setting that is varied never comes into play.
	Twin *Group

	// runs has each trial as each batch ran it.
	runs         [][]*Trial
	storedLabels []string
}

// Load reads the histories of the batches' trials. It takes what it can from an
// earlier study, which may be nil.
func Load(ctx context.Context, batches []*results.Batch, earlier *Study) (*Study, error) {
	s := &Study{Batches: batches}
	s.sort()
	known := map[string]history{}
	if earlier != nil {
		for _, task := range earlier.Tasks {
			for _, t := range task.followed() {
				known[t.place()] = t.history
			}
		}
	}
	for _, task := range s.Tasks {
		task.Unit = unitOf(task.runs())
		task.Cut = commonBudget(task.runs(), task.Unit)
		task.arrange(true)
		if err := task.read(ctx, known); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// ErrNotReached refuses a budget that is too large for a study.
var ErrNotReached = errors.New("no trial has got that far")

// LoadAt is [Load] with the cut at a number of evaluations. Then returns some trials
// of a batch as they would have ended there.
func LoadAt(ctx context.Context, batches []*results.Batch, evaluations int, then func(*results.Batch, []results.Trial) ([]results.Trial, error)) (*Study, error) {
	s, passed := &Study{Batches: batches}, map[*results.Batch][]*Trial{}
	s.sort()
	for _, task := range s.Tasks {
		task.Unit, task.Cut = Evaluations, evaluations
		if !slices.ContainsFunc(task.runs(), task.reachedCut) {
			return nil, fmt.Errorf("on %s, %w", task.Name, ErrNotReached)
		}
		task.arrange(false)
		for _, t := range task.Trials() {
			if task.reachedCut(t) && !t.AtCut.Done {
				passed[t.Batch] = append(passed[t.Batch], t)
			}
		}
		if err := task.read(ctx, nil); err != nil {
			return nil, err
		}
	}
	for b, trials := range passed {
		ended, err := then(b, Stored(trials))
		if err != nil {
			return nil, err
		}
		for i, t := range trials {
			t.AtCut = ended[i]
		}
	}
	return s, nil
}

// Stored returns trials as their batches have them.
func Stored(trials []*Trial) []results.Trial {
	stored := make([]results.Trial, len(trials))
	for i, t := range trials {
		stored[i] = t.Trial
	}
	return stored
}

func (t *Trial) place() string { return t.Batch.Stored.Manifest.ID + t.ID.String() }

// arrange chooses a run for each trial, and if asked keeps those that went further.
func (t *Task) arrange(extensions bool) {
	// Where a clock or another unit set the cut, only the slowest trial ends on it, and that is no fair sample.
	even := !slices.ContainsFunc(t.runs(), func(run *Trial) bool { return run.Done && run.extent(t.Unit) > t.Cut })
	for _, g := range t.Groups {
		for _, runs := range g.runs {
			chosen := t.choose(runs)
			chosen.cut, g.Trials = t.Cut, append(g.Trials, chosen)
			if chosen.Done && t.reachedCut(chosen) && (even || t.Unit.budget(chosen.stop()) == t.Cut) {
				chosen.AtCut = chosen.Trial
			}
			for _, run := range runs {
				if extensions && run.Done && (run.extent(t.Unit) > t.Cut || !chosen.AtCut.Done) {
					t.extend(g, chosen, &Trial{Trial: run.Trial, Batch: run.Batch, AtCut: run.Trial, cut: run.extent(t.Unit)})
				}
			}
		}
	}
}

// followed returns the trials, and their runs that went further.
func (t *Task) followed() []*Trial {
	all := t.Trials()
	for _, e := range t.Extensions {
		all = append(all, e.After...)
	}
	return all
}

func (t *Task) read(ctx context.Context, known map[string]history) error {
	trials := t.followed()
	err := artifacts.Each(ctx, len(trials), func(ctx context.Context, i int) error {
		trial := trials[i]
		trial.history = known[trial.place()]
		if err := trial.read(ctx, t.Unit); err != nil {
			return fmt.Errorf("batch %q: %w", trial.Batch.Name, err)
		}
		return nil
	})
	if err == nil {
		t.settle()
		t.findVaried()
		t.nameGroups()
		t.findStageUnit(ctx)
	}
	return err
}

// Trials returns the trials of all groups.
func (t *Task) Trials() (all []*Trial) {
	for _, g := range t.Groups {
		all = append(all, g.Trials...)
	}
	return all
}

// settle says which trials count, and which groups repeat another.
func (t *Task) settle() {
	byDigests := map[string]*Group{}
	for _, g := range t.Groups {
		var digests strings.Builder
		for _, trial := range g.Trials {
			if !t.reachedCut(trial) {
				g.Unfinished = append(g.Unfinished, trial)
			} else if trial.Head.Progress.Champion != 0 {
				g.Finished = append(g.Finished, trial)
				fmt.Fprintln(&digests, trial.Head.Progress.Digest, trial.Batch.Experiment.Final)
			}
		}
		if g.Twin = byDigests[digests.String()]; g.Twin == nil && digests.Len() > 0 {
			byDigests[digests.String()] = g
		}
	}
}
