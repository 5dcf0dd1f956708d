package stats

import (
	"math"
	"testing"
)

func TestRankCorrelation(t *testing.T) {
	// The ranks are 1, 2, 3, 4, 5 and 1, 2, 3.5, 5, 3.5.
	if ρ, _ := RankCorrelation([]float64{1, 2, 3, 4, 50}, []float64{5, 6, 7, 8, 7}); math.Abs(ρ-8/math.Sqrt(95)) > 1e-15 {
		t.Errorf("ρ is %v", ρ)
	}
	if _, defined := RankCorrelation([]float64{1, 2}, []float64{3, 3}); defined {
		t.Error("ρ is defined for equal values")
	}
}
