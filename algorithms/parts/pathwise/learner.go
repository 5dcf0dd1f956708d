// Package pathwise improves a policy by the gradient of its return through a learned model (Heess et al., 2015).
//
// From stored and imagined states it imagines H steps, each by a member drawn at random, and then asks a value network:
//
//	Gₜ = rₜ − unit·(caution·doubtₜ + wear·|aₜ − aₜ₋₁| + fear·margin.Cost) + γ·goesOnₜ·Gₜ₊₁,   G_H = V′(s_H)
//	the policy raises G₀/unit − α·Σ γᵗ·ln π(aₜ|sₜ),   V(sₜ) → Gₜ,   V′ ← V′ + 0.05·(V − V′), in their weights
//
// The unit is the usual distance of an imagined reward from their mean. So the penalties keep their
// weight as the policy gets better. α follows a target for the entropy, as in SAC.
package pathwise

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/prune"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
)

// Learner is all that learning remembers.
type Learner struct {
	// Policy reads the first values of a state. It has a sum for each action, and then a spread for each.
	Policy *prune.Network
	// Value gives (V − Shift)/Scale, and Target follows it slowly.
	Value, Target dense.Network
	Shift, Scale  float64
	Unit          float64
	Temperature   action.Temperature
	Updates       int
}

// New returns a learner whose policy has some hidden layers, which may be none.
func New(key rng.Key, inputs, actions int, policyHidden, valueHidden []int) *Learner {
	policy := dense.Shape{Sizes: slices.Concat([]int{inputs}, policyHidden, []int{2 * actions})}
	value := dense.Shape{Sizes: slices.Concat([]int{inputs}, valueHidden, []int{1}), Smooth: true}
	weights := value.Random(key.For("value"), 0)
	return &Learner{
		Policy: prune.New(policy, policy.Random(key.For("policy"), 0.1)),
		Value:  dense.NewNetwork(value, weights), Target: dense.Network{Shape: value, Weights: slices.Clone(weights)}, Scale: 1,
		Temperature: action.Temperature{Log: exact.Log(0.05)},
	}
}

// Sound says that no number has overflowed. A learner that is not sound never recovers.
func (l *Learner) Sound() bool { return l.Policy.Weights.Finite() && l.Value.Weights.Finite() }

// Follow keeps what the networks compute when the scaling of a state changes.
func (l *Learner) Follow(now, earlier dynamics.Inputs) {
	now.Follow(earlier, &l.Policy.Network, &l.Value, &l.Target)
}

// follow moves the unit, and the value's shift and scale, toward a batch's. The values stay as they are (van Hasselt et al., 2016).
func (l *Learner) follow(unit, shift, scale float64) {
	share := max(1/float64(l.Updates+1), 0.02)
	l.Unit = max(math.FMA(share, unit-l.Unit, l.Unit), 1e-12)
	shift, scale = math.FMA(share, shift-l.Shift, l.Shift), max(math.FMA(share, scale-l.Scale, l.Scale), l.Unit)
	for _, n := range []dense.Network{l.Value, l.Target} {
		n.Shape.ChangeOutput(n.Weights, 0, float32(l.Scale/scale), float32((l.Shift-shift)/scale))
	}
	l.Shift, l.Scale = shift, scale
}
