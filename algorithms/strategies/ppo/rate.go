package ppo

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// block is some steps with what the networks learn from them. Both lists have a deviation of about 1.
type block struct {
	states, means, noise dense.Matrix
	advantages, returns  [onpolicy.Lanes]float32
}

// rated is what the critic makes of an unroll.
type rated struct{ values, advantages []float64 }

// rating sums up a round.
type rating struct {
	// bySpread is the gradient of the advantage by each ln σ.
	bySpread []float64
	// criticError is the share of the returns' variance that the critic did not foresee.
	criticError float64
}

// rate makes the trainer's blocks of a round's steps.
func (t *trainer) rate(a *agent, played []*onpolicy.Steps) rating {
	if t.learner.Robust {
		floorRewards(played)
	}
	if a.ValueDeviation == 0 {
		a.ValueMean = constantValue(played, t.learner.Discount)
	}
	estimate := a.estimate(played, t.learner.Discount, t.lambda)
	t.rated = slices.Grow(t.rated[:0], len(played))[:len(played)]
	t.critic.pair.Each(len(played), func(side, i int) {
		r, steps := &t.rated[i], played[i]
		r.values = a.values(r.values[:0], t.critic.passes[side], steps)
		r.advantages = slices.Grow(r.advantages[:0], len(steps.Rewards))[:len(steps.Rewards)]
		estimate.Advantages(r.advantages, steps, r.values)
	})
	var advantages, returns scaling.Moments
	for _, r := range t.rated {
		for j, advantage := range r.advantages {
			advantages.Add(advantage)
			returns.Add(advantage + r.values[j])
		}
	}
	a.followReturns(advantages, returns)

	scale, bySpread := 1/deviation(advantages), make([]float64, len(a.LogSpread))
	t.blocks = t.blocks[:0]
	for i, steps := range played {
		for n := range steps.Blocks() {
			b := block{states: steps.State(n), means: onpolicy.Block(steps.Means, steps.Outputs, n), noise: onpolicy.Block(steps.Noise, steps.Outputs, n)}
			for lane, advantage := range t.rated[i].advantages[n*onpolicy.Lanes:][:onpolicy.Lanes] {
				b.advantages[lane] = float32(min(max((advantage-advantages.Mean)*scale, -largestAdvantage), largestAdvantage))
				b.returns[lane] = float32((advantage + t.rated[i].values[n*onpolicy.Lanes+lane] - a.ValueMean) / a.ValueDeviation)
			}
			for output := range bySpread {
				bySpread[output] += b.bySpread(output) / advantages.Count
			}
			t.blocks = append(t.blocks, b)
		}
	}
	unforeseen := deviation(advantages) / deviation(returns)
	return rating{bySpread, min(unforeseen*unforeseen, 1)}
}

// deviation is above 0 even where all values are the same.
func deviation(m scaling.Moments) float64 { return max(m.Deviation(), 1e-12*math.Abs(m.Mean), 1e-100) }

func (b *block) bySpread(output int) float64 {
	var sum float32
	for lane, ε := range b.noise.Row(output) {
		sum += float32(b.advantages[lane] * (float32(ε*ε) - 1))
	}
	return float64(sum)
}

// estimate prices failures and violations by the round's rewards, and so in the task's own unit.
func (a *agent) estimate(played []*onpolicy.Steps, discount, lambda float64) onpolicy.Estimate {
	size, count, factor := 0.0, 0, costFall
	for _, steps := range played {
		for _, reward := range steps.Rewards {
			size += math.Abs(reward)
		}
		if count += len(steps.Rewards); len(steps.Violations) > 0 || slices.Contains(steps.Next, onpolicy.Failed) {
			factor = costRise
		}
	}
	if size /= float64(count); size == 0 {
		size = 1
	}
	a.Cost = min(max(a.Cost*factor, leastCost), topCost)
	return onpolicy.Estimate{Discount: discount, Lambda: lambda, Failure: -size * (failureRewards/(1-discount) + a.Cost), Violation: a.Cost * size}
}

// values appends the critic's for each state.
func (a *agent) values(values []float64, pass *dense.Pass, steps *onpolicy.Steps) []float64 {
	for first := 0; first < steps.StateBlocks(); first += passBlocks {
		count := min(passBlocks, steps.StateBlocks()-first)
		for k := range count {
			pass.Inputs().SetColumns(k*onpolicy.Lanes, steps.State(first+k))
		}
		for _, y := range pass.Forward(a.Critic.Weights).Row(0)[:count*onpolicy.Lanes] {
			values = append(values, math.FMA(a.ValueDeviation, float64(y), a.ValueMean))
		}
	}
	return values
}

// followReturns fits the critic's mean to a round, and moves its unit toward that of the returns without changing its
// values (van Hasselt et al., 2016). A network that had to follow the mean itself would learn false slopes on the way.
func (a *agent) followReturns(advantages, returns scaling.Moments) {
	unit := deviation(returns)
	if a.ValueDeviation > 0 {
		unit = math.FMA(unitRate, unit-a.ValueDeviation, a.ValueDeviation)
		a.Critic.Shape.ChangeOutput(a.Critic.Weights, 0, float32(a.ValueDeviation/unit), 0)
	}
	a.ValueMean, a.ValueDeviation = a.ValueMean+advantages.Mean, unit
}

// constantValue returns the one that fits some steps best, if it is all states'.
func constantValue(played []*onpolicy.Steps, discount float64) float64 {
	var rewards, fading float64
	for _, steps := range played {
		for j, reward := range steps.Rewards {
			if rewards, fading = rewards+reward, fading+1; steps.Next[j] >= 0 {
				fading -= discount
			}
		}
	}
	return rewards / fading
}

// floorRewards keeps rare huge penalties from drowning all other rewards.
func floorRewards(played []*onpolicy.Steps) {
	const every = onpolicy.Lanes + 1
	var sample []float64
	for _, steps := range played {
		for j := 0; j < len(steps.Rewards); j += every {
			sample = append(sample, steps.Rewards[j])
		}
	}
	floors := experience.FloorsOf(sample)
	for _, steps := range played {
		for j, reward := range steps.Rewards {
			if steps.Next[j] == onpolicy.Ended {
				steps.Rewards[j] = max(reward, floors.EndFloor)
			} else {
				steps.Rewards[j] = max(reward, floors.Floor)
			}
		}
	}
}
