package study

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/read/results"
)

// Measure is a score that finished trials have at the cut.
type Measure struct {
	// Key names columns and files, and Name is for sentences.
	Key, Name string
	// Lower says that less is better.
	Lower bool
	// Caveat, if set, says why the groups cannot be tested on it.
	Caveat string
	// Incomparable says that the trials' scores cannot even share a table or an axis.
	Incomparable bool
	// Of returns nil for a trial that has no such score.
	Of func(*Trial) *float64
}

// Keys of the measures that reports treat specially.
const (
	Best            = "best"
	HeldOut         = "held_out"
	Stage           = "stage"
	Progress        = "progress"
	HeldOutFailures = "held_out_failures"
	Violations      = "violations"
	// Arrival is what a trial spent to reach the target. It is infinite for one that did not.
	Arrival = "to_target"
)

// Measures returns the scores that the task's trials have, the main one first.
func (t *Task) Measures() []Measure {
	var first, scores []Measure
	trials := t.Trials()
	heldOut := slices.ContainsFunc(trials, func(t *Trial) bool { return t.AtCut.HeldOut() != nil })
	rate := strings.ReplaceAll(t.Spec.Rate, "_", " ")
	var stopped, uneven, flattering string
	if slices.ContainsFunc(trials, (*Trial).OnTarget) {
		stopped = "trials stopped once they reached the target"
		if slices.ContainsFunc(trials, func(other *Trial) bool { return key(other.stop().Target) != key(trials[0].stop().Target) }) {
			uneven = "the trials did not all have the same target"
		}
	}
	if t.Target() != nil {
		first = append(first, Measure{Key: Arrival, Name: string(t.Unit) + "s to the target", Lower: true, Of: t.arrival()})
	}
	if t.Staged() {
		first = append(first, t.StageMeasure())
	}
	if t.Staged() && heldOut && t.Spec.Rate == "success_rate" {
		first = append(first, Measure{Key: Progress, Name: "stages passed plus " + rate, Caveat: uneven, Of: (*Trial).progress})
	}
	// A mean leaves failures out, so it would flatter the controllers that fail.
	if slices.ContainsFunc(trials, func(t *Trial) bool { return t.heldOutFailures() != nil && *t.heldOutFailures() > 0 }) {
		flattering = "some controllers failed in held-out episodes, which their means leave out"
		scores = append(scores, Measure{Key: HeldOutFailures, Name: "failed held-out episodes", Lower: true, Caveat: cmp.Or(uneven, t.unevenTests()), Of: (*Trial).heldOutFailures})
	}
	if slices.ContainsFunc(trials, func(t *Trial) bool { return t.violations() != nil && *t.violations() > 0 }) {
		flattering = cmp.Or(flattering, "some controllers passed a limit in held-out episodes, which ranks before the score")
		scores = append(scores, Measure{Key: Violations, Name: "held-out violations", Lower: true, Caveat: cmp.Or(uneven, t.unevenTests()), Of: (*Trial).violations})
	}
	scores = append(scores, BestMeasure(stopped))
	if heldOut {
		scores = append(scores, HeldOutMeasure(cmp.Or(uneven, flattering)))
	}
	if heldOut && rate != "" {
		scores = append(scores, Measure{Key: t.Spec.Rate, Name: rate, Lower: t.Spec.Rate == "loss_rate", Caveat: cmp.Or(uneven, flattering), Of: (*Trial).Rate})
	}
	if t.MixesStages() {
		for i := range scores {
			scores[i].Incomparable, scores[i].Caveat = true, "scores from different stages of the curriculum are not comparable"
		}
	}
	return append(first, scores...)
}

// BestMeasure is the champion's fitness.
func BestMeasure(caveat string) Measure {
	return Measure{Key: Best, Name: "y_max", Caveat: caveat, Of: func(t *Trial) *float64 { return t.Best }}
}

// HeldOutMeasure is the controller's mean over fresh episodes.
func HeldOutMeasure(caveat string) Measure {
	return Measure{Key: HeldOut, Name: "held-out score", Caveat: caveat, Of: func(t *Trial) *float64 { return t.AtCut.HeldOut() }}
}

// StageMeasure is the figure of a curriculum's stage, which may fall as the task gets harder.
func (t *Task) StageMeasure() Measure {
	falls := t.StageFigure(len(t.Spec.Stages)-1) < t.StageFigure(0)
	return Measure{Key: Stage, Name: "stage", Lower: falls, Of: func(trial *Trial) *float64 { return new(t.StageFigure(trial.Stage())) }}
}

func (t *Task) unevenTests() string {
	if slices.ContainsFunc(t.Batches, func(b *results.Batch) bool { return b.Experiment.HeldOut != t.Batches[0].Experiment.HeldOut }) {
		return "the batches have different numbers of held-out episodes"
	}
	return ""
}

// MixesStages says that the finished trials are at several stages of a curriculum.
func (t *Task) MixesStages() bool {
	var finished []*Trial
	for _, g := range t.Groups {
		finished = append(finished, g.Finished...)
	}
	return len(slices.Compact(Stages(finished))) > 1
}

// Target returns the lowest target of the task's batches, which no trial stopped short of, or nil.
func (t *Task) Target() (lowest *float64) {
	for _, b := range t.Batches {
		if target := b.Experiment.Stop.Target; target != nil && (lowest == nil || *target < *lowest) {
			lowest = target
		}
	}
	return lowest
}

func (t *Task) arrival() func(*Trial) *float64 {
	target := t.Target()
	return func(trial *Trial) *float64 {
		for _, row := range trial.Curve {
			if trial.meets(target, row.Progress) {
				return new(float64(t.Unit.Of(row.Progress)))
			}
		}
		if !t.reachedCut(trial) {
			return nil
		}
		return new(math.Inf(1))
	}
}

// Rate returns the task's own figure over the held-out episodes at the cut, or nil.
func (t *Trial) Rate() *float64 {
	if t.AtCut.HeldOut() == nil {
		return nil
	}
	return &t.AtCut.Head.HeldOut.Rate
}

// progress ranks trials by stage and then by success, so it can be tested where the rate cannot.
func (t *Trial) progress() *float64 {
	if t.Rate() == nil {
		return nil
	}
	return new(float64(t.Stage()) + *t.Rate())
}

func (t *Trial) heldOutFailures() *float64 {
	if h := t.AtCut.Head.HeldOut; h != nil && h.Episodes > 0 {
		return new(float64(h.Failures))
	}
	return nil
}

func (t *Trial) violations() *float64 {
	if h := t.AtCut.Head.HeldOut; h != nil && h.Episodes > 0 {
		return new(float64(h.Violations))
	}
	return nil
}

// Scores returns the scores of the trials that have one.
func (m Measure) Scores(trials []*Trial) (scores []float64) {
	for _, t := range trials {
		if score := m.Of(t); score != nil {
			scores = append(scores, *score)
		}
	}
	return scores
}

// Scored returns the trials that had a champion by the cut, and so a curve.
func Scored(trials []*Trial) []*Trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t *Trial) bool { return t.Best == nil })
}
