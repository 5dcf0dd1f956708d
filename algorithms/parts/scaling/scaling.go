// Package scaling brings observations and rewards of any unit to a size that networks learn from.
//
// [Moments] follows a quantity by Welford's (1962) updates, and its input is
//
//	δ = x − mean,   mean += δ/n,   squares += δ·(x − mean)
//	input = clip((x − mean)/√(squares/n), ±[Clip])
//
// A [Unit] comes before that, so that float32 keeps the digits of a small change in a large number.
// [Sums] does the job of both for evolvers, which see only the sums of an evaluation.
package scaling

import "math"

// Clip bounds a scaled input.
const Clip = 10

// Moments holds a running mean and a sum of squared deviations from it.
type Moments struct{ Count, Mean, Squares float64 }

// Add counts a value in.
func (m *Moments) Add(x float64) {
	m.Count++
	before := x - m.Mean
	m.Mean += before / m.Count
	m.Squares = math.FMA(before, x-m.Mean, m.Squares)
}

// Deviation returns the standard deviation.
func (m Moments) Deviation() float64 { return math.Sqrt(m.Squares / max(m.Count, 1)) }

// Scale returns the factor that brings the values, less a shift, to a size of about 1.
func (m Moments) Scale(shift float64) float64 {
	return 1 / max(m.Deviation(), math.Abs(m.Mean-shift), 1e-4)
}
