package results

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
)

// Champion returns a trial's best genome, or nil if it has none yet.
func (b *Batch) Champion(ctx context.Context, t Trial) (*logbook.Champion, error) {
	return b.Stored.Champion(ctx, t.Head)
}

// Controller returns the network that a trial hands over: the winner of its final once
// it is done, and until then its champion. It is nil if there is none yet.
func (b *Batch) Controller(ctx context.Context, t Trial) (*genome.Genome, error) {
	return b.Stored.Controller(ctx, t.Head)
}

// Best returns the trial with the best controller among some: by stage, then by failures and
// score in held-out episodes if all have had some, and else by y_max. It is false if none has a champion.
func Best(trials []Trial) (Trial, bool) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Head.Progress.Champion == 0 })
	if len(trials) == 0 {
		return Trial{}, false
	}
	tested := func(t Trial) bool { return t.Head.HeldOut != nil && t.Head.HeldOut.Episodes > 0 }
	allTested := !slices.ContainsFunc(trials, func(t Trial) bool { return !tested(t) })
	score := func(t Trial) evolve.Score {
		score := evolve.Score{Count: 1}
		if tested(t) {
			score = t.Head.HeldOut.Score()
		}
		if !allTested {
			score.Fitness = t.Head.Progress.Best
		}
		return score
	}
	best := trials[0]
	for _, t := range trials {
		if stage, top := t.Head.Progress.Stage, best.Head.Progress.Stage; stage > top || stage == top && score(t).Beats(score(best)) {
			best = t
		}
	}
	return best, true
}

// HeldOut returns the controller's mean over fresh episodes, or nil if there is none.
func (t Trial) HeldOut() *float64 {
	if h := t.Head.HeldOut; h != nil && h.Episodes > h.Failures {
		return &h.Mean
	}
	return nil
}
