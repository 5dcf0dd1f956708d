// Package strategy is what an algorithm implements. A trial asks its [Strategy] for
// evaluations and tells it their results. Counting, the digest, the champion, the
// curriculum, storage and scheduling are the trial's.
//
// The same setup and results must give the same requests on every machine: draw
// randomness from [Setup.Key], and take arithmetic from package exact.
package strategy

import (
	"cmp"
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

// Phase is the kind of a step: lower-case words joined by hyphens.
type Phase string

// Evolution is the phase of an algorithm that has only one.
const Evolution Phase = "evolution"

// Strategy is one trial's search. It is used by one goroutine at a time.
type Strategy interface {
	// Phase returns that of the next step.
	Phase() Phase
	// Ask returns the evaluations that the next step needs, which may be none. If it is
	// called again before Tell, as after a restore, it returns the same.
	Ask(at Position) []evolve.Request
	// Tell takes the step. Its work may be long, and may borrow cores from [Setup.Pool].
	// If the context ends it may return its cause, and the strategy is then thrown away.
	Tell(ctx context.Context, told Told) (Outcome, error)
	// State returns a pointer to all that the strategy remembers, as exported fields of
	// plain data without interfaces, or a []any of such pointers. It is saved between steps, and restored
	// into a new strategy. Anything else must be a cache that changes no result. Keep bulk in a [Chunk].
	State() any
}

// Promoter is a strategy that remembers fitness, which a new stage of a curriculum makes meaningless.
type Promoter interface {
	// Promote says that the next stage begins.
	Promote()
}

// Position is where a trial stands.
type Position struct {
	// Evaluations counts the true evaluations, and Steps the task's steps in them.
	Evaluations, Steps int
	// Rows counts the generations or rounds that have ended.
	Rows int
	// Best is the champion's fitness, or nil while the present stage has no champion.
	Best *float64
	// Champion is Best with the violations that rank before it.
	Champion evolve.Score
	// Scaling, if set, is what the trial gives a genome without one of its own before it is run.
	Scaling *genome.Scaling
}

// Told is a step's evaluations with their results.
type Told struct {
	// Position is that before the step, so request i is evaluation Evaluations+1+i.
	Position
	Requests []evolve.Request
	Results  []evolve.Result
}

// Outcome is what a step adds to the trial's record. Every field is optional.
type Outcome struct {
	// Champion names the evaluations of this step that make a new champion.
	Champion *Claim
	// Parents and Predicted line up with the requests: the evaluations that each
	// descends from, and the fitness that a surrogate expected of it.
	Parents   [][2]int
	Predicted []float64

	// Population ends a generation or round, and gives its row of the curve.
	// A trial stops only there. A curriculum tests the fittest member.
	Population []evolve.Member
	Species    int
	// RankCorrelation says how well a surrogate ranked the round.
	RankCorrelation *float64
	// Report goes with the row, to the curve's table and the pages.
	Report *Report
	// Candidate is entered for the final, which the champion is anyway. Its fitness may be an estimate.
	Candidate *evolve.Member
	// Newest is entered for the final only until a later step enters another. It is for a
	// search whose exams have raced the earlier ones already.
	Newest *genome.Genome
}

// Claim names a new champion by its request.
type Claim struct {
	Index int
	// Exam, unless it is 0, says that its fitness is the mean of so many requests from
	// Index on, which all have its genome.
	Exam int
	// Earlier holds the part of the exam that earlier steps made.
	Earlier []Past
}

// Past is an evaluation of an earlier step. One that failed has [evolve.FailedFitness].
type Past struct {
	Number  int
	Fitness float64
	Safety  *evolve.Safety
}

// Score returns the members that were evaluated, with their numbers, their true
// fitness and safety, and what they learned. They line up with the requests.
func (t Told) Score(members []evolve.Member) []evolve.Member {
	scored := make([]evolve.Member, len(members))
	for i, member := range members {
		result := t.Results[i]
		member.Number, member.Fitness, member.Safety = t.Evaluations+1+i, result.Fitness, result.Safety
		if evolve.Failed(result) {
			member.Fitness = evolve.FailedFitness
		}
		member.Genome = evolve.Learned(member.Genome, result)
		scored[i] = member
	}
	return scored
}

// Generation returns the outcome of a step whose evaluations are a generation: the
// fittest is the candidate, and the champion too if it beats the last one.
func (t Told) Generation(scored []evolve.Member) Outcome {
	outcome, best := Outcome{Population: scored, Parents: make([][2]int, len(scored))}, 0
	for i, member := range scored {
		outcome.Parents[i] = member.Parents
		if member.Compare(scored[best]) > 0 {
			best = i
		}
	}
	if fittest := scored[best]; fittest.Fitness != evolve.FailedFitness {
		outcome.Candidate = &fittest
		if t.Best == nil || cmp.Or(fittest.Score().CompareSafety(t.Champion), cmp.Compare(fittest.Fitness, *t.Best)) > 0 {
			outcome.Champion = &Claim{Index: best}
		}
	}
	return outcome
}
