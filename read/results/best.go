package results

import (
	"cmp"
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

// Best returns the trial with the best controller among some. One that is done beats any that is not. Then come the stage,
// and the held-out score by [evolve.Score.Compare], or y_max where there is none. It is false if none has a champion.
func Best(trials []Trial) (Trial, bool) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Head.Progress.Champion == 0 })
	for _, wanted := range []func(Trial) bool{func(t Trial) bool { return t.Done }, Trial.isTested} {
		if slices.ContainsFunc(trials, wanted) {
			trials = slices.DeleteFunc(trials, func(t Trial) bool { return !wanted(t) })
		}
	}
	if len(trials) == 0 {
		return Trial{}, false
	}
	return slices.MaxFunc(trials, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(a.Head.Progress.Stage, b.Head.Progress.Stage), a.score().Compare(b.score()))
	}), true
}

func (t Trial) isTested() bool { return t.Head.HeldOut != nil && t.Head.HeldOut.Episodes > 0 }

func (t Trial) score() evolve.Score {
	if t.isTested() {
		return t.Head.HeldOut.Score()
	}
	return t.Head.Progress.BestScore()
}

// HeldOut returns the controller's mean over fresh episodes, or nil if there is none.
func (t Trial) HeldOut() *float64 {
	if h := t.Head.HeldOut; h != nil && h.Episodes > h.Failures {
		return &h.Mean
	}
	return nil
}
