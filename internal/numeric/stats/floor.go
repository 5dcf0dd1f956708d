package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// These bounds decide where a trial stops, so they must be the same on every CPU.
// Quantiles differ in their last bits, which rounding to float32 drops.

// StudentFloor returns the value that the true mean of two or more scores is below only with a risk.
func StudentFloor(scores []float64, risk float64) float64 {
	n, mean, squares := float64(len(scores)), 0.0, 0.0
	for i, x := range scores {
		mean += (x - mean) / float64(i+1)
	}
	for _, x := range scores {
		squares = math.FMA(x-mean, x-mean, squares)
	}
	t := float32(distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(risk))
	return math.FMA(float64(t), math.Sqrt(squares/(n-1)/n), mean)
}

// RateFloor returns the value that a chance of success is below only with a risk. It is Clopper and Pearson's.
func RateFloor(successes, tries int, risk float64) float64 {
	if successes == 0 {
		return 0
	}
	return float64(float32(mathext.InvRegIncBeta(float64(successes), float64(tries-successes+1), risk)))
}
