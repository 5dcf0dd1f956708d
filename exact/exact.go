// Package exact has elementary functions that give the same bits on every CPU.
// They are generated from those of package lanes, and equal them to the bit.
package exact

//go:generate go run ../internal/numeric/exactgen

// Exp returns eˣ, to within one unit in the last place.
func Exp(x float64) float64 { return exp(x) }

// Log returns the natural logarithm of x, to within two units in the last place.
func Log(x float64) float64 { return log(x) }

// SinCos returns the sine and cosine of x, to within 2⁻⁵². Beyond ±10¹² both are NaN.
func SinCos(x float64) (sin, cos float64) { return sinCos(x) }

// Sigmoid returns 1/(1 + e⁻ˣ). It is 0 below −709.5, and 1 above 37.
func Sigmoid(x float64) float64 { return sigmoid(x) }
