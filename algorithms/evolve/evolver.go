// Package evolve has the terms that evolvers, the trial and simulators share.
package evolve

import (
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/internal/rng"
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
	// State returns a pointer to the plain data that a checkpoint saves and restores.
	State() any
}

// Problem is what an algorithm knows of its task.
type Problem struct {
	Inputs, Outputs int
	// Stages is the length of the curriculum, or 0.
	Stages int
	// StepRewards is false for a task that only scores whole episodes.
	StepRewards bool
}

// Mutation holds the settings that all evolvers share.
type Mutation struct {
	Step        float64 `json:"step" help:"standard deviation of a mutation; the first one if it adapts"`
	MinStep     float64 `json:"min_step" help:"lower limit of a self-adaptive step"`
	MaxStep     float64 `json:"max_step" help:"upper limit of a self-adaptive step"`
	InitialSD   float64 `json:"initial_sd" help:"standard deviation of the first weights and biases"`
	WeightLimit float64 `json:"weight_limit" help:"weights and biases stay within ± this"`
	WeightRate  float64 `json:"weight_rate" help:"chance that each weight and bias mutates"`
	AddNode     float64 `json:"add_node" help:"chance of adding a node"`
	AddLink     float64 `json:"add_link" help:"chance of adding a link"`
}
