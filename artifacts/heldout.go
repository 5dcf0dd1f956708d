package artifacts

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
)

// HeldOut is a controller's score on fresh episodes.
type HeldOut struct {
	// Episodes counts them, and Failures those that failed. The means leave failures out.
	Episodes int     `json:"episodes"`
	Failures int     `json:"failures"`
	Mean     float64 `json:"mean"`
	Rate     float64 `json:"rate"`
	// Digest is the hash of every episode's result.
	Digest  Hash         `json:"digest"`
	Results Ref[[]Entry] `json:"results,omitempty"`
	// Showings put the score in context. No digest covers them, and format 1 has none.
	Showings Ref[[]Showing] `json:"showings,omitempty"`
}

// Summarise returns the figures of held-out episodes.
func Summarise(results []evolve.Result) HeldOut {
	score := evolve.ScoreOf(results)
	return HeldOut{
		Episodes: score.Count, Failures: score.Failures, Mean: score.Fitness, Rate: score.Rate,
		Digest: Hash(logbook.Chain("", "held-out", make([]logbook.Evaluation, len(results)), results)),
	}
}

// Score returns the figures in the form that ranks controllers.
func (h HeldOut) Score() evolve.Score {
	return evolve.Score{Fitness: h.Mean, Rate: h.Rate, Count: h.Episodes, Failures: h.Failures}
}

// HeldOutEpisodes returns how many test the controller of a trial that has stopped at a head.
func (b *Batch) HeldOutEpisodes(plan Plan, head Head) int {
	p := head.Progress
	if p.Champion == 0 {
		return 0
	}
	played := p.Evaluations
	if f := head.Final; f != nil && f.Steps > 0 {
		// A good controller's episodes may be much longer than the trial's were.
		played = min(played, int(float64(p.Steps)*float64(f.Episodes)/float64(f.Steps)))
	}
	return plan.Applied(b.Experiment).HeldOutEpisodes(played)
}

// HeldOutRequests returns the first so many episodes that test a trial's controller, which may be nil.
func (b *Batch) HeldOutRequests(id TrialID, controller *genome.Genome, stage, episodes int) []evolve.Request {
	if controller == nil {
		return nil
	}
	return b.Experiment.Config(id.Variant, id.Number).HeldOut(controller, stage, episodes)
}
