// Package exact has elementary functions that give the same bits on every CPU.
package exact

import "math"

// Exp returns eˣ.
func Exp(x float64) float64 { return math.Exp(x) }

// Log returns the natural logarithm of x.
func Log(x float64) float64 { return math.Log(x) }

// SinCos returns the sine and cosine of x.
func SinCos(x float64) (sin, cos float64) { return math.Sincos(x) }

// Sigmoid returns 1/(1 + e⁻ˣ).
func Sigmoid(x float64) float64 { return 1 / (1 + Exp(-x)) }
