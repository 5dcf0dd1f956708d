package heldout

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Typical returns the index of the traced episode that is nearest to the median of all: in its
// lead over the baseline if there is one, and else in its score. It is 0 if none is traced.
func (t Test) Typical() (index int) {
	baseline := t.Rivals[evolve.Baseline]
	merits := make([]float64, len(t.Own))
	for i, own := range t.Own {
		if merits[i] = own.Fitness; i < len(baseline) {
			merits[i] -= baseline[i].Fitness
		}
	}
	median, nearest := slices.Sorted(slices.Values(merits))[len(merits)/2], math.Inf(1)
	for i, own := range t.Own {
		traced := own.Trace != nil && (i >= len(baseline) || baseline[i].Trace != nil)
		if distance := math.Abs(merits[i] - median); traced && distance < nearest {
			index, nearest = i, distance
		}
	}
	return index
}
