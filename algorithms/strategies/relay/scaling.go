package relay

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// rescale gives the parent the mean and deviation of all observations so far. The
// first scaling keeps a start network's behaviour. Later ones drift under the weights.
func (s *Search) rescale(results []evolve.Result) {
	first := s.State.Seen.Count == 0
	s.State.Seen.Add(results, s.Problem.Inputs)
	scaled := s.State.Seen.Scaling()
	if scaled == nil {
		return
	}
	parent := *s.State.Parent
	if first {
		parent = *withScaling(&parent, scaled)
	}
	parent.Scaling = scaled
	s.State.Parent = &parent
}

// withScaling returns a genome that acts as g does, but for rounding.
func withScaling(g *genome.Genome, scaled *genome.Scaling) *genome.Genome {
	old, next := g.Scaling, *g
	if old == nil {
		old = scaling.None(g.Shape.Inputs)
	}
	next.Scaling, next.Values = scaled, slices.Clone(g.Values)
	biases, weights := next.Biases(), next.Weights()
	for i, link := range g.Shape.Links {
		if from := int(link.From); from < g.Shape.Inputs && !link.Disabled {
			node, _ := g.Shape.FindNode(link.To)
			raw := weights[i] * old.Scale[from]
			biases[node] = math.FMA(raw, old.Shift[from]-scaled.Shift[from], biases[node])
			weights[i] = raw / scaled.Scale[from]
		}
	}
	return &next
}
