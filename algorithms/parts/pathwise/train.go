package pathwise

import (
	"context"
	"math"

	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/margin"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
)

// Round describes a spell of learning.
type Round struct {
	World *dynamics.World
	// Each update imagines Horizon steps of 64 episodes in each of its Shards, which cores may share.
	Updates, Horizon, Shards int
	Discount                 float64
	// The policy's rate falls from Rate to a tenth of it. The value's is ValueRate.
	Rate, ValueRate float64
	// Entropy is the target for each action.
	Entropy       float64
	Caution, Wear float64
	// Margins is nil unless the task has limits, and Fear is the cost of a step at a limit.
	Margins *margin.Margins
	Fear    float64
	Key     rng.Key
	Pool    *cores.Pool
}

// Train takes a round, or less if the context ends. The shards' gradients are added in order, so the result is the same on any number of cores.
func (l *Learner) Train(ctx context.Context, r Round) {
	shards := make([]*shard, r.Shards)
	for i := range shards {
		shards[i] = newShard(l, r)
	}
	for update := 0; update < r.Updates && ctx.Err() == nil; update++ {
		r.Pool.Each(len(shards), func(i int) { shards[i].differentiate(r.Key.At(update).At(i)) })
		sum, count := shards[0], float64(len(shards))
		for _, s := range shards[1:] {
			sum.byPolicy.Add(s.byPolicy)
			sum.byValue.Add(s.byValue)
			sum.entropy, sum.unit, sum.shift, sum.scale = sum.entropy+s.entropy, sum.unit+s.unit, sum.shift+s.shift, sum.scale+s.scale
		}
		// The first update only finds the scales.
		if l.Updates > 0 {
			l.Policy.Step(sum.byPolicy, r.Rate*math.FMA(-0.9, float64(update)/float64(r.Updates), 1))
			l.Value.Step(sum.byValue, r.ValueRate)
			l.Target.Weights.Approach(l.Value.Weights, 0.05)
			l.Temperature.Follow(sum.entropy/count, r.Entropy, 0.01)
		}
		l.follow(sum.unit/count, sum.shift/count, sum.scale/count)
		l.Updates++
	}
}

// Imitate has the policy copy the stored actions, for some updates.
func (l *Learner) Imitate(w *dynamics.World, updates int, rate float64, key rng.Key) {
	policy, space, random := l.Policy, action.Space{Continuous: w.Actions}, key.Stream()
	pass, state, taken := dense.NewPass(policy.Shape, columns), dense.NewMatrix(policy.Shape.Sizes[0], columns), dense.NewMatrix(w.Actions, columns)
	for range updates {
		w.Stored(state, taken, &random)
		space.Imitate(pass.Slope(), pass.Forward(policy.Weights, state), dense.Matrix{}, taken)
		policy.Step(pass.Back(policy.Weights).ByWeights(), rate)
	}
	policy.Network = dense.NewNetwork(policy.Shape, policy.Weights)
}
