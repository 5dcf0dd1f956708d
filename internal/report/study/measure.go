package study

import (
	"slices"
	"strings"
)

// Measure is a score that each finished trial has.
type Measure struct {
	// Key names columns and files, and Name is for sentences.
	Key, Name string
	// Lower says that less is better.
	Lower bool
	// Caveat, if set, says why the groups cannot be tested on it.
	Caveat string
	// Of returns nil for a trial that has no such score.
	Of func(*Trial) *float64
}

// Keys of the measures that reports treat specially.
const (
	Best    = "best"
	HeldOut = "held_out"
)

// Measures returns the scores that the task's trials have, the main one first.
func (t *Task) Measures() []Measure {
	var staged, atEnd string
	if !t.SameStop() {
		atEnd = "it is measured where trials end, and the groups have different stopping rules"
	}
	var all []Measure
	if stages := t.Spec.Stages; len(stages) > 1 {
		staged = "scores from different stages of the curriculum are not comparable"
		all = append(all, Measure{Key: "stage", Name: "last stage", Caveat: atEnd, Of: func(trial *Trial) *float64 {
			return new(t.Stage(trial.Head.Progress.Stage))
		}})
	}
	if t.Groups[0].Batch.Experiment.Stop.Target != nil {
		all = append(all, Measure{Key: "evaluations", Name: "evaluations used", Lower: true, Caveat: atEnd, Of: func(t *Trial) *float64 {
			return new(float64(min(t.Head.Progress.Evaluations, t.Batch.Experiment.Stop.Evaluations)))
		}})
	}
	all = append(all, Measure{Key: Best, Name: "y_max", Caveat: staged, Of: func(t *Trial) *float64 { return t.Best }})
	if !slices.ContainsFunc(t.Trials(), func(t *Trial) bool { return t.HeldOut() != nil }) {
		return all
	}
	if staged != "" {
		atEnd = staged
	}
	all = append(all, Measure{Key: HeldOut, Name: "held-out score", Caveat: atEnd, Of: func(t *Trial) *float64 { return t.HeldOut() }})
	if rate := t.Spec.Rate; rate != "" {
		all = append(all, Measure{Key: rate, Name: strings.ReplaceAll(rate, "_", " "), Lower: rate == "loss_rate", Caveat: atEnd, Of: (*Trial).Rate})
	}
	return all
}

// Stage returns the figure that the task gives to a stage of its curriculum.
func (t *Task) Stage(index int) float64 {
	return t.Spec.Stages[max(0, min(index, len(t.Spec.Stages)-1))]
}

// Rate returns the task's own figure over the held-out episodes, or nil.
func (t *Trial) Rate() *float64 {
	if t.HeldOut() == nil {
		return nil
	}
	return &t.Head.HeldOut.Rate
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
