package relay

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

// recombine moves the parent along the sum of its children's mutations, each times
// its standardised score. The first child of an episode that failed scores far below all others.
func (s *Search) recombine(requests []evolve.Request, scores [][]float64) {
	all := slices.Concat(scores...)
	if len(all) == 0 {
		return
	}
	low, high := slices.Min(all), slices.Max(all)
	var children []*genome.Genome
	var weights []float64
	for i, request := range requests {
		legs := scores[i]
		if len(legs) == 0 {
			legs = []float64{low - cmp.Or(high-low, 1)}
		}
		for leg, score := range legs {
			children, weights = append(children, request.Player(leg)), append(weights, score)
		}
	}
	normalise(weights)

	parent, velocity := *s.State.Parent, s.State.Velocity
	for j := range velocity {
		velocity[j] *= s.Momentum
	}
	for i, child := range children {
		share := (1 - s.Momentum) * weights[i]
		for j, x := range child.Values {
			velocity[j] = math.FMA(share, x-parent.Values[j], velocity[j])
		}
	}
	parent.Values = slices.Clone(parent.Values)
	for j, x := range parent.Values {
		parent.Values[j] = math.FMA(s.Rate, velocity[j], x)
	}
	s.State.Parent = &parent
}

// normalise gives values a sum of 0 and a length of 1. Equal ones become 0.
func normalise(values []float64) {
	low, high := slices.Min(values), slices.Max(values)
	if low == high {
		clear(values)
		return
	}
	// Working from 0 to 1 keeps the squares finite.
	var sum, squares float64
	for i, x := range values {
		values[i] = (x - low) / (high - low)
		sum += values[i]
	}
	for i := range values {
		values[i] -= sum / float64(len(values))
		squares = math.FMA(values[i], values[i], squares)
	}
	for i := range values {
		values[i] /= math.Sqrt(squares)
	}
}
