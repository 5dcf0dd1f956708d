package study

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/experiment"
)

// Unit is what a task's budgets are counted in.
type Unit string

// The units, by their names in a sentence.
const (
	Evaluations Unit = "true evaluation"
	Steps       Unit = "task step"
)

// Key returns the unit as a column's name.
func (u Unit) Key() string {
	if u == Steps {
		return "steps"
	}
	return "evaluations"
}

// Of returns how much a trial had spent at some point.
func (u Unit) Of(p logbook.Progress) int {
	if u == Steps {
		return p.Steps
	}
	return p.Evaluations
}

// unlimited is the budget of a batch that has none in a unit.
const unlimited = math.MaxInt

func (u Unit) budget(stop experiment.Stop) int {
	switch {
	case u == Evaluations:
		return stop.Evaluations
	case stop.Steps == 0:
		return unlimited
	}
	return stop.Steps
}

// unitOf returns steps if those are what ends some of the runs.
func unitOf(runs []*Trial) Unit {
	for _, t := range runs {
		stop, p := t.stop(), t.Head.Progress
		// An evaluation takes at least a step, so a budget of as many evaluations never binds.
		if stop.StepsBindFirst() || stop.Steps > 0 && p.Steps >= stop.Steps && p.Evaluations < stop.Evaluations {
			return Steps
		}
	}
	return Evaluations
}

func (t *Trial) stop() experiment.Stop { return t.Batch.Experiment.Stop }

// meets says whether a trial's progress is on a target, which may be nil.
func (t *Trial) meets(target *float64, p logbook.Progress) bool {
	return experiment.Stop{Target: target}.OnTarget(p, len(t.Batch.Experiment.Spec.Stages))
}

// OnTarget says that the trial's own target stopped it.
func (t *Trial) OnTarget() bool { return t.meets(t.stop().Target, t.Head.Progress) }

// extent returns how far a run speaks for its trial. One that met its target
// speaks for its whole budget, since nothing more was asked of it.
func (t *Trial) extent(u Unit) int {
	if t.Done && t.OnTarget() {
		return u.budget(t.stop())
	}
	return min(u.Of(t.Head.Progress), u.budget(t.stop()))
}

// commonBudget returns the most that all finished runs speak for, or else the smallest budget.
func commonBudget(runs []*Trial, u Unit) int {
	planned, reached := unlimited, unlimited
	for _, t := range runs {
		if planned = min(planned, u.budget(t.stop())); t.Done {
			reached = min(reached, t.extent(u))
		}
	}
	if reached == unlimited {
		return planned
	}
	return reached
}

// choose returns the run that stands for a trial: the shortest one that finished
// at or after the cut, or else the one that got furthest.
func (t *Task) choose(runs []*Trial) *Trial {
	best := slices.MaxFunc(runs, func(a, b *Trial) int { return t.Unit.Of(a.Head.Progress) - t.Unit.Of(b.Head.Progress) })
	for _, run := range runs {
		if extent := run.extent(t.Unit); run.Done && extent >= t.Cut && (!best.Done || extent < best.extent(t.Unit)) {
			best = run
		}
	}
	return best
}

// reachedCut says whether a trial's figures at the cut are final. One that is only
// waiting for its test at that very budget still counts as unfinished.
func (t *Task) reachedCut(run *Trial) bool {
	return run.extent(t.Unit) >= t.Cut && (run.Done || t.Unit.budget(run.stop()) > t.Cut)
}

// Span returns the cut, or less if no trial has got there.
func (t *Task) Span() int { return min(t.Cut, t.Longest()) }

// Longest returns the most that a trial has spent.
func (t *Task) Longest() (spent int) {
	for _, trial := range t.Trials() {
		spent = max(spent, t.Unit.Of(trial.Head.Progress))
	}
	return spent
}

// Extension is some trials of a group that one set of stopping rules took past the cut.
type Extension struct {
	Group *Group
	// Before has the trials at the cut, and After the same ones at their ends.
	Before, After []*Trial
	// Least and Most bound what they had spent by then.
	Least, Most int
}

// extend notes that a finished run took a trial past the cut.
func (t *Task) extend(g *Group, before, after *Trial) {
	rules := func(t *Trial) any { return key(t.stop(), t.Batch.Event.Value.Plan.Deadline) }
	i := slices.IndexFunc(t.Extensions, func(e *Extension) bool { return e.Group == g && rules(e.After[0]) == rules(after) })
	if i < 0 {
		i, t.Extensions = len(t.Extensions), append(t.Extensions, &Extension{Group: g, Least: unlimited})
	}
	if e := t.Extensions[i]; !slices.Contains(e.Before, before) {
		spent := min(after.cut, t.Unit.Of(after.Head.Progress))
		e.Before, e.After, e.Least, e.Most = append(e.Before, before), append(e.After, after), min(e.Least, spent), max(e.Most, spent)
	}
}

// Furthest returns a group's trials, each in its longest finished run if it has one.
func (t *Task) Furthest(g *Group) []*Trial {
	trials := slices.Clone(g.Trials)
	for _, e := range t.Extensions {
		for k, after := range e.After {
			if i := slices.Index(g.Trials, e.Before[k]); i >= 0 && after.Head.Progress.Evaluations > trials[i].Head.Progress.Evaluations {
				trials[i] = after
			}
		}
	}
	return trials
}
