package results

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/internal/numeric/stats"
)

// Verdict says how good a batch's best controller is.
type Verdict struct {
	Variant string `json:"variant"`
	Number  int    `json:"trial"`
	// Warning is what any account of the controller opens with. Useless says that it should not be exported.
	Warning string `json:"warning,omitempty"`
	Useless bool   `json:"useless"`
	heldout.Standing
	// Goal is the batch's target, or else the task's threshold. Solved says that the held-out episodes confirm it.
	// It is nil without a goal or without those.
	Goal   *float64 `json:"goal"`
	Solved *bool    `json:"solved"`
	// Rising says that the best or the mean fitness still gained in the trial's last third. It is
	// nil if the trial is too short to have thirds.
	Rising *bool `json:"rising"`
	// Training is nil if the task has no limits.
	Training *Training `json:"training,omitempty"`

	Trial Trial `json:"-"`
}

// Training counts the episodes of a trial's search and of its final.
type Training struct {
	Episodes   int `json:"episodes"`
	Violations int `json:"violations"`
	EarlyEnds  int `json:"early_ends"`
}

// Training returns a trial's counts, or nil if the task has no limits.
func (b *Batch) Training(t Trial) *Training {
	if len(b.Experiment.Spec.Limits) == 0 {
		return nil
	}
	p, final := t.Head.Progress, cmp.Or(t.Head.Final, &artifacts.Final{})
	return &Training{b.Stored.Position(t.ID, t.Head).Usage.Search + final.Episodes, p.Violations + final.Violations, p.EarlyEnds + final.EarlyEnds}
}

// Verdict judges the controller that [Best] picks. It is nil if there is none.
func (b *Batch) Verdict(ctx context.Context) (*Verdict, error) {
	t, found := Best(b.Trials)
	if !found {
		return nil, nil
	}
	test, err := b.Test(ctx, t)
	if err != nil {
		return nil, err
	}
	curve, err := b.Curve(ctx, t)
	e, risk := b.Experiment, b.risk(t, b.Planned())
	standing := test.Standing(risk)
	_, links := t.Head.ControllerSize()
	v := &Verdict{
		Variant: t.Variant.Label, Number: t.ID.Number, Trial: t, Standing: standing, Warning: standing.Warning(links), Useless: standing.Flaw(links) != "",
		Goal: cmp.Or(e.Stop.Target, e.Spec.Threshold), Rising: Rising(curve), Training: b.Training(t),
	}
	if v.Goal != nil && len(test.Own) > 0 {
		v.Solved = new(test.Reaches(*v.Goal, risk) && t.Head.Progress.Stage >= len(e.Spec.Stages)-1)
	}
	return v, err
}

// Rising is [Verdict.Rising] for a trial's curve. It goes by task steps where there are any.
func Rising(curve []logbook.Row) *bool {
	curve = slices.DeleteFunc(slices.Clone(curve), func(row logbook.Row) bool { return row.Champion == 0 || row.MeanFitness == evolve.FailedFitness })
	if len(curve) == 0 {
		return nil
	}
	last := curve[len(curve)-1]
	after := func(thirds int) int {
		return slices.IndexFunc(curve, func(row logbook.Row) bool {
			return 3*row.Steps > thirds*last.Steps || last.Steps == 0 && 3*row.Evaluations > thirds*last.Evaluations
		})
	}
	middle, late := after(1), after(2)
	if late < 1 {
		return nil
	} else if curve[late-1].Stage < last.Stage {
		return new(true)
	}
	means := make([]float64, len(curve))
	for i, row := range curve {
		means[i] = row.MeanFitness
	}
	// A champion that sits new exams moves by luck alone, so the best counts only if it is another's.
	before, notable := curve[late-1], notableGain(curve)
	return new(last.Champion != before.Champion && last.Best-before.Best > notable || exceeds(means[late:], means[middle:late], notable))
}

// notableGain is a small share of what the best fitness has gained at a curve's last stage.
func notableGain(curve []logbook.Row) float64 {
	last := curve[len(curve)-1]
	lowest := last.Best
	for _, row := range curve {
		if row.Champion != 0 && row.Stage == last.Stage {
			lowest = min(lowest, row.Best)
		}
	}
	return (last.Best - lowest) / 50
}

// LastGain returns the evaluations after which a curve that has a champion found none notably better.
func LastGain(curve []logbook.Row) int {
	last, notable := curve[len(curve)-1], notableGain(curve)
	return curve[slices.IndexFunc(curve, func(row logbook.Row) bool {
		return row.Champion != 0 && row.Stage == last.Stage && (row.Champion == last.Champion || last.Best-row.Best <= notable)
	})].Evaluations
}

// exceeds says whether one mean is above another by a margin, and by twice their standard error.
func exceeds(later, earlier []float64, margin float64) bool {
	if len(later) < 2 || len(earlier) < 2 {
		return false
	}
	a, sdA := stats.MeanSD(later)
	b, sdB := stats.MeanSD(earlier)
	return a-b > max(margin, 2*math.Hypot(sdA/math.Sqrt(float64(len(later))), sdB/math.Sqrt(float64(len(earlier)))))
}
