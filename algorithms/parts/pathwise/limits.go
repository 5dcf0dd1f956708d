package pathwise

import "github.com/evolane/evolane/algorithms/parts/margin"

// limit has the width of a margin, and the steps that a controller keeps between itself and the limit at
// the rate at which it nears that. A model is least sure of a fast approach, and an unstable plant may not stop in time.
type limit struct{ width, foresight float32 }

// heedLimits also puts a floor under the unit. A policy that goes flat out may get the same reward in
// every episode, and a cost that is measured by their spread would then vanish just when it is needed.
func (s *shard) heedLimits() {
	for k, width := range s.Margins.Width {
		s.limits = append(s.limits, limit{float32(width), float32(s.Margins.Foresight(k))})
	}
	s.leastUnit = s.World.RewardRange() / 10
}

// nearLimit returns the cost of a step for one limit, and its derivatives by that step's excess and by the one before.
// Being due at the limit within the foresight costs as much as being in its margin.
func (s *shard) nearLimit(t, k, j int) (cost, byOwn, byEarlier float32) {
	width, foresight, excess := s.limits[k].width, s.limits[k].foresight, s.steps[t].Excess.Row(k)[j]
	ahead := float32(foresight*(excess-s.steps[max(t-1, 0)].Excess.Row(k)[j])) - width
	if ahead <= 0 {
		cost, byOwn = margin.Cost(excess, width)
		return cost, byOwn, 0
	}
	cost, slope := margin.Cost(excess+ahead, width)
	return cost, float32((1 + foresight) * slope), float32(-foresight * slope)
}

// limitsBack sets the gradient by a step's excess, which the next step's cost reads too.
func (s *shard) limitsBack(t int) {
	for k := range s.limits {
		gradient := s.gradient.Excess.Row(k)
		for j := range gradient {
			_, slope, _ := s.nearLimit(t, k, j)
			if slope *= s.weight[t][j]; t+1 < s.Horizon {
				_, _, later := s.nearLimit(t+1, k, j)
				slope = float32(slope) + float32(s.weight[t+1][j]*later)
			}
			gradient[j] = -slope * float32(s.Fear)
		}
	}
}
