package relay

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

// rescale gives the parent the mean and deviation of all observations so far. The
// first scaling keeps a start network's behaviour. Later ones drift under the weights.
func (s *Search) rescale(results []evolve.Result) {
	seen, inputs := &s.State.Seen, s.Problem.Inputs
	first := seen.Count == 0
	if first {
		seen.Sum, seen.Squares = make([]float64, inputs), make([]float64, inputs)
	}
	for _, result := range results {
		if o := result.Observed; o != nil && !result.Failed {
			seen.Count += o.Count
			for i := range inputs {
				seen.Sum[i] += o.Sum[i]
				seen.Squares[i] += o.Squares[i]
			}
		}
	}
	if seen.Count == 0 {
		return
	}
	scaling := unscaled(inputs)
	for i := range inputs {
		mean, square := seen.Sum[i]/float64(seen.Count), seen.Squares[i]/float64(seen.Count)
		scaling.Shift[i] = mean
		// Less variance than this is rounding error, or would make the scale overflow a sum.
		if variance := math.FMA(-mean, mean, square); variance > max(1e-12*square, 1e-24) {
			scaling.Scale[i] = 1 / math.Sqrt(variance)
		}
	}
	parent := *s.State.Parent
	if first {
		parent = *withScaling(&parent, scaling)
	}
	parent.Scaling = scaling
	s.State.Parent = &parent
}

func unscaled(inputs int) *genome.Scaling {
	return &genome.Scaling{Shift: make([]float64, inputs), Scale: slices.Repeat([]float64{1}, inputs)}
}

// withScaling returns a genome that acts as g does, but for rounding.
func withScaling(g *genome.Genome, scaling *genome.Scaling) *genome.Genome {
	old, next := g.Scaling, *g
	if old == nil {
		old = unscaled(g.Shape.Inputs)
	}
	next.Scaling, next.Values = scaling, slices.Clone(g.Values)
	biases, weights := next.Biases(), next.Weights()
	for i, link := range g.Shape.Links {
		if from := int(link.From); from < g.Shape.Inputs && !link.Disabled {
			node, _ := g.Shape.FindNode(link.To)
			raw := weights[i] * old.Scale[from]
			biases[node] = math.FMA(raw, old.Shift[from]-scaling.Shift[from], biases[node])
			weights[i] = raw / scaling.Scale[from]
		}
	}
	return &next
}
