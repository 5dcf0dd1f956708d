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

	old := s.State.Parent
	parent := *old
	parent.Values = slices.Clone(old.Values)
	for i, child := range children {
		share := s.Rate * weights[i]
		for j, x := range child.Values {
			parent.Values[j] = math.FMA(share, x-old.Values[j], parent.Values[j])
		}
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
