package ppo

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
)

// passBlocks go through a network together, which then stays in a core's cache.
const passBlocks = 4

// trainer is the workspace of the updates. It keeps nothing from one round to the next.
type trainer struct {
	pool    *cores.Pool
	learner sadneat.Settings
	lambda  float64
	// minibatch counts the blocks of one.
	minibatch     int
	actor, critic descent
	rated         []rated
	blocks        []block
}

// descent takes one network through minibatches. Each has two halves, for two cores or one.
type descent struct {
	pair   *cores.Pair
	passes [2]*dense.Pass
	halves [2]dense.Vector
}

func newTrainer(a *agent, pool *cores.Pool, own Settings, learner sadneat.Settings) *trainer {
	descend := func(shape dense.Shape) descent {
		const columns = passBlocks * onpolicy.Lanes
		return descent{pool.Pair(), [2]*dense.Pass{dense.NewPass(shape, columns), dense.NewPass(shape, columns)}, [2]dense.Vector{shape.Zeros(), shape.Zeros()}}
	}
	const least = 2 * passBlocks
	return &trainer{
		pool: pool, learner: learner, lambda: own.Lambda, minibatch: least * max(1, own.Round/onpolicy.Lanes/minibatches/least),
		actor: descend(a.Actor.Shape), critic: descend(a.Critic.Shape),
	}
}

// updates returns the number of minibatches for some steps.
func (t *trainer) updates(steps int) int {
	return max(1, int(epochs*t.learner.Effort*float64(steps)/float64(t.minibatch*onpolicy.Lanes)))
}

// train updates both networks on the blocks, and returns the divergence of the new policy from the old.
func (t *trainer) train(ctx context.Context, a *agent, age float64, key rng.Key) (moved float64, err error) {
	t.pool.Each(2, func(i int) {
		if i == 0 {
			moved = t.trainActor(ctx, a, age, key.For("actor"))
		} else {
			t.trainCritic(ctx, a, key.For("critic"))
		}
	})
	return moved, context.Cause(ctx)
}

func (t *trainer) trainActor(ctx context.Context, a *agent, age float64, key rng.Key) (moved float64) {
	precision := a.spread()
	for i, σ := range precision {
		precision[i] = 1 / σ
	}
	// The last minibatch measures the divergence.
	divergences := make([]float32, t.minibatch*onpolicy.Lanes)
	t.descend(ctx, &t.actor, &a.Actor.Network, key, func(b *block, n int, slope, means []float32, stride int) {
		clipped(onpolicy.Lanes, slope, divergences[n*onpolicy.Lanes:], means, b.means.Data, b.noise.Data, b.advantages[:], precision,
			len(precision), stride, onpolicy.Lanes, clip, bound, float32(pull/((1+age)*(1+age))))
	}, func(gradient dense.Vector) { a.Actor.Step(gradient, a.Rate) })
	for _, d := range divergences {
		moved += float64(d)
	}
	return moved / float64(len(divergences))
}

func (t *trainer) trainCritic(ctx context.Context, a *agent, key rng.Key) {
	t.descend(ctx, &t.critic, &a.Critic, key, func(b *block, _ int, slope, values []float32, _ int) {
		for lane, target := range &b.returns {
			slope[lane] = values[lane] - target
		}
	}, func(gradient dense.Vector) { a.Critic.Step(gradient, criticRate) })
}

// loss sets the slope by a network's outputs for the nth block of a minibatch. The rows of both are a stride apart.
type loss func(b *block, n int, slope, outputs []float32, stride int)

// descend calls step with the gradient of each minibatch.
func (t *trainer) descend(ctx context.Context, d *descent, network *dense.Network, key rng.Key, loss loss, step func(dense.Vector)) {
	random := key.Stream()
	var order []int
	for range t.updates(len(t.blocks) * onpolicy.Lanes) {
		if ctx.Err() != nil {
			return
		}
		for len(order) < t.minibatch {
			order = append(order, shuffled(len(t.blocks), &random)...)
		}
		d.pair.Each(2, func(side, half int) {
			pass, n := d.passes[side], half*t.minibatch/2
			clear(d.halves[half])
			for blocks := range slices.Chunk(order[n:][:t.minibatch/2], passBlocks) {
				for k, b := range blocks {
					pass.Inputs().SetColumns(k*onpolicy.Lanes, t.blocks[b].states)
				}
				outputs := pass.Forward(network.Weights)
				for k, b := range blocks {
					loss(&t.blocks[b], n+k, pass.Slope().Data[k*onpolicy.Lanes:], outputs.Data[k*onpolicy.Lanes:], outputs.Stride)
				}
				d.halves[half].Add(pass.Back(network.Weights).ByWeights())
				n += passBlocks
			}
		})
		d.halves[0].Add(d.halves[1])
		step(d.halves[0])
		order = order[t.minibatch:]
	}
}

func shuffled(n int, random *rng.Stream) []int {
	order := make([]int, n)
	for i := range order {
		j := random.Intn(i + 1)
		order[i], order[j] = order[j], i
	}
	return order
}
