// Package onpolicy holds the steps that one policy has just taken, and estimates their advantages
// as Schulman et al. (2016) do. With the values V of a critic, a step from s to s′ with the reward r has
//
//	δ = r + γ·V(s′) − V(s),   advantage = δ + γ·λ·(advantage of the next step)
//
// Where an episode ends by the task's own rule, V(s′) is 0. Where it is cut off, V(s′) stands in for the rest.
//
// The steps lie in [Lanes] lanes. One step of all lanes is a block, with a row for each of its quantities.
// The steps of a block are thus unrelated, so it is enough to shuffle whole blocks.
package onpolicy

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/dense"
)

// Lanes is the width of a block.
const Lanes = 32

// These stand in [Steps.Next] for the state after an episode's last step.
const (
	Ended  = -1
	Failed = -2
)

// Steps is some blocks. Step j is in lane j mod [Lanes] of block j / [Lanes], and starts from state j.
type Steps struct {
	Inputs, Outputs int
	// States holds the networks' inputs. After those of the steps come the states at which lanes were cut off.
	States dense.Vector
	Count  int
	// A policy's outputs were Means + spread·Noise.
	Means, Noise dense.Vector
	Rewards      []float64
	// Next is the state that a step led to.
	Next []int32
	// Violations lists the steps that passed one of the task's limits.
	Violations []int32
}

// Reset makes room for some blocks, in the memory that s has. The caller must set all of their steps.
func (s *Steps) Reset(blocks, inputs, outputs int) {
	n := blocks * Lanes
	*s = Steps{
		Inputs: inputs, Outputs: outputs, States: resized(s.States, n*inputs), Count: n,
		Means: resized(s.Means, n*outputs), Noise: resized(s.Noise, n*outputs), Rewards: resized(s.Rewards, n), Next: resized(s.Next, n),
	}
}

func resized[S ~[]E, E any](s S, n int) S {
	if cap(s) < n {
		return make(S, n, n+n/8)
	}
	return s[:n]
}

// Blocks counts those of the steps.
func (s *Steps) Blocks() int { return len(s.Rewards) / Lanes }

// StateBlocks counts those of the states. The last may be filled up with zeros.
func (s *Steps) StateBlocks() int { return len(s.States) / (s.Inputs * Lanes) }

// AddState returns the number of a further state, which the caller must set.
func (s *Steps) AddState() int {
	if s.Count%Lanes == 0 {
		s.States = append(s.States, make(dense.Vector, s.Inputs*Lanes)...)
	}
	s.Count++
	return s.Count - 1
}

// State returns a view of a block of states.
func (s *Steps) State(block int) dense.Matrix { return Block(s.States, s.Inputs, block) }

// Block returns a view of one of the blocks that some values hold.
func Block(values []float32, rows, block int) dense.Matrix {
	return dense.Matrix{Rows: rows, Columns: Lanes, Stride: Lanes, Data: values[block*rows*Lanes:][:rows*Lanes]}
}

// Estimate holds what advantages depend on, besides the steps and their values.
type Estimate struct {
	Discount, Lambda float64
	// Failure is the value of the state after one, and Violation what a step that passes a limit costs.
	Failure, Violation float64
}

// Advantages sets that of each step, given the value of each state.
func (e Estimate) Advantages(advantages []float64, s *Steps, values []float64) {
	copy(advantages, s.Rewards)
	for _, j := range s.Violations {
		advantages[j] -= e.Violation
	}
	for j := len(s.Rewards) - 1; j >= 0; j-- {
		future := 0.0
		switch next := int(s.Next[j]); {
		case next == Failed:
			future = e.Failure
		case next == j+Lanes && next < len(s.Rewards):
			future = math.FMA(e.Lambda, advantages[next], values[next])
		case next != Ended:
			future = values[next]
		}
		advantages[j] = math.FMA(e.Discount, future, advantages[j]) - values[j]
	}
}
