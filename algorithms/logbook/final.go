package logbook

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

// Candidate is a controller that may take part in the final.
type Candidate struct {
	Genome *genome.Genome
	// Estimate is the fitness that the search gave it, and After the evaluations that had been made by then.
	Estimate float64
	After    int
	// Safety goes with the estimate, if the task has limits.
	Safety *evolve.Safety `cbor:",omitempty"`
}

// Compare is positive if c has the better estimate.
func (c Candidate) Compare(other Candidate) int {
	return evolve.Member{Fitness: c.Estimate, Safety: c.Safety}.Compare(evolve.Member{Fitness: other.Estimate, Safety: other.Safety})
}

// Final is a race between candidates from the whole trial, on the same fresh seeds. A
// champion is often only the luckiest, and the search may have got further since it was crowned.
type Final struct {
	// Winner is the controller to hand over, and Score what it got in the race.
	Winner    Candidate
	Score     evolve.Score
	Finalists int
	// Evaluations and Results line up, an episode each, in the order that they were asked for.
	Evaluations []Evaluation
	Results     []evolve.Result
}

// Steps counts the task's steps in all of its episodes.
func (f *Final) Steps() (steps int) {
	for _, result := range f.Results {
		steps += result.Steps
	}
	return steps
}
