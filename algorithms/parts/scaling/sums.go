package scaling

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

// Sums is the sums of observations and of their squares, as a simulator reports them.
type Sums evolve.Observed

// Add counts in what the evaluations that did not fail saw of some inputs.
func (o *Sums) Add(results []evolve.Result, inputs int) {
	if o.Count == 0 {
		o.Sum, o.Squares = make([]float64, inputs), make([]float64, inputs)
	}
	for _, result := range results {
		if seen := result.Observed; seen != nil && !evolve.Failed(result) && len(seen.Sum) == inputs && len(seen.Squares) == inputs {
			o.Merge(*seen)
		}
	}
}

// Merge counts in further sums of the same inputs.
func (o *Sums) Merge(seen evolve.Observed) {
	o.Count += seen.Count
	for i := range o.Sum {
		o.Sum[i] += seen.Sum[i]
		o.Squares[i] += seen.Squares[i]
	}
}

// Scaling gives each input a mean of 0 and a deviation of 1. It is nil if nothing was seen.
func (o *Sums) Scaling() *genome.Scaling {
	if o.Count == 0 {
		return nil
	}
	scaling := None(len(o.Sum))
	for i := range o.Sum {
		mean, square := o.Sum[i]/float64(o.Count), o.Squares[i]/float64(o.Count)
		scaling.Shift[i] = mean
		// Less variance than this is rounding error, or would make the scale overflow a sum.
		if variance := math.FMA(-mean, mean, square); variance > max(1e-12*square, 1e-24) {
			scaling.Scale[i] = 1 / math.Sqrt(variance)
		}
	}
	return scaling
}

// None returns the scaling that changes nothing.
func None(inputs int) *genome.Scaling {
	return &genome.Scaling{Shift: make([]float64, inputs), Scale: slices.Repeat([]float64{1}, inputs)}
}
