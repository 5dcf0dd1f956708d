package action

import (
	"math"
	"testing"
)

func TestTheDensityIsThatOfASquashedNormal(t *testing.T) {
	var action, density, mean, spread, noise [16]float32
	for j := range mean {
		mean[j], spread[j], noise[j] = float32(j-8), float32(j%5-2)/3, float32(j%3)-0.7
	}
	sample(16, action[:], density[:], mean[:], spread[:], noise[:])
	for j := range mean {
		σ, ε := math.Exp(-5+7/(1+math.Exp(-2*float64(spread[j])))), float64(noise[j])
		u := float64(mean[j]) + σ*ε
		want := math.Log(math.Exp(-ε*ε/2) / (σ * math.Sqrt(2*math.Pi)) * math.Pow(math.Cosh(u), 2))
		if math.Abs(float64(density[j])-want) > 1e-4 || math.Abs(float64(action[j])-math.Tanh(u)) > 1e-6 {
			t.Errorf("at %v the action is %v with log density %v, want %v and %v", u, action[j], density[j], math.Tanh(u), want)
		}
	}
}
