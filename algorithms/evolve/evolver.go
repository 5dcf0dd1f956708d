// Package evolve has the terms that evolvers, the trial and simulators share.
package evolve

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/exact/rng"
)

// Member is a genome in a population.
type Member struct {
	Genome *genome.Genome
	// Fitness is true if Number is set, and otherwise the surrogate's estimate.
	Fitness float64
	// Number is the true evaluation that gave Fitness, counted from 1, or 0.
	Number int
	// Parents are the evaluations of its nearest evaluated ancestors, or 0.
	Parents [2]int
	// Safety is that of the true evaluation, if the task has limits.
	Safety *Safety `cbor:",omitempty"`
}

// Score returns the member's in the form that ranks.
func (m Member) Score() Score { return ScoreOf([]Result{{Fitness: m.Fitness, Safety: m.Safety}}) }

// Compare is [Score.Compare] for members. It is positive if m is the better.
func (m Member) Compare(other Member) int {
	if m.Safety == nil && other.Safety == nil {
		return cmp.Compare(m.Fitness, other.Fitness) // An estimate may lie beyond any true fitness.
	}
	return m.Score().Compare(other.Score())
}

// Ancestor returns the evaluation that m's children name as a parent.
func (m Member) Ancestor() int {
	if m.Number != 0 {
		return m.Number
	}
	return m.Parents[0]
}

// Evolver breeds populations. It never evaluates one, and draws randomness only
// from the keys that it is given.
type Evolver interface {
	// First returns the first generation, made from start if that is not nil.
	First(key rng.Key, start *genome.Genome) []Member
	// Next returns the generation after a scored one, which need not be the one
	// that it bred last. It does not change its argument.
	Next(key rng.Key, scored []Member) []Member
	// Forget drops what the evolver remembers of past fitness, which a new
	// stage of a curriculum makes meaningless.
	Forget()
	// Species returns the current number of species, or 0 if there are none.
	Species() int
	// State returns a pointer to the plain data that a snapshot saves and restores, or nil.
	State() any
}

// Preparer is an evolver that asks more of an evaluation than fitness, such as learning.
type Preparer interface {
	Prepare(*Request)
}

// FixedStepper is an evolver whose genomes may carry their own mutation step.
type FixedStepper interface {
	// NextFixed is Next with the step that the settings give.
	NextFixed(key rng.Key, scored []Member) []Member
}

// Ranked returns the members, the best first. Equals keep their order.
func Ranked(members []Member) []Member {
	ranked := slices.Clone(members)
	slices.SortStableFunc(ranked, func(a, b Member) int { return b.Compare(a) })
	return ranked
}
