package artifacts

import (
	"cmp"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
)

// HeldOut is a controller's score on fresh episodes.
type HeldOut struct {
	// Episodes counts them, and Failures those that failed. The means leave failures out.
	Episodes int     `json:"episodes"`
	Failures int     `json:"failures"`
	Mean     float64 `json:"mean"`
	Rate     float64 `json:"rate"`
	// Violations counts the episodes that passed a limit, and Beyond sums how far.
	Violations int     `json:"violations,omitempty"`
	Beyond     float64 `json:"beyond,omitempty"`
	// Digest is the hash of every episode's result.
	Digest  Hash         `json:"digest"`
	Results Ref[[]Entry] `json:"results,omitempty"`
	// Recordings put the score in context. No digest covers them, and format 1 has none.
	Recordings Ref[[]Recording] `json:"showings,omitempty"`
	Look       experiment.Look  `json:"look,omitzero"`
}

// Summarise returns the figures of held-out episodes.
func Summarise(results []evolve.Result) HeldOut {
	score := evolve.ScoreOf(results)
	return HeldOut{
		Episodes: score.Count, Failures: score.Failures, Mean: score.Fitness, Rate: score.Rate,
		Violations: score.Violations, Beyond: score.Beyond, Digest: Hash(heldout.Digest(results)),
	}
}

// Score returns the figures in the form that ranks controllers.
func (h HeldOut) Score() evolve.Score {
	return evolve.Score{Fitness: h.Mean, Rate: h.Rate, Count: h.Episodes, Failures: h.Failures, Violations: h.Violations, Beyond: h.Beyond}
}

// HeldOutEpisodes returns how many test the controller of a trial that has stopped at a head.
func (b *Batch) HeldOutEpisodes(plan Plan, head Head) int {
	final := cmp.Or(head.Final, &Final{})
	return b.Under(plan).HeldOutAfter(head.Progress, final.Episodes, final.Steps)
}

// HeldOutRequests returns the first so many episodes that test a trial's controller, which may be nil.
func (b *Batch) HeldOutRequests(id TrialID, controller *genome.Genome, stage, episodes int) []evolve.Request {
	if controller == nil {
		return nil
	}
	return b.Experiment.HeldOutRequests(id.Number, controller, stage, episodes)
}
