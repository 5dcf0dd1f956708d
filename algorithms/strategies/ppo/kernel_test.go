package ppo

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/exact/rng"
)

// The objective is equation 7 of Schulman et al., written with densities.
func TestTheSlopeIsThatOfTheClippedObjective(t *testing.T) {
	const rows, n = 3, onpolicy.Lanes
	random := rng.Key(1).Stream()
	normal := func(count int, deviation float64) (values []float32) {
		for range count {
			values = append(values, float32(deviation*random.Normal()))
		}
		return values
	}
	old, noise, advantages, means, precision := normal(rows*n, 1), normal(rows*n, 1), normal(n, 1), normal(rows*n, 0.05), []float32{2, 3, 5}
	for i := range means {
		means[i] += old[i]
	}
	slope, divergence, cut := make([]float32, rows*n), make([]float32, n), 0
	clipped(n, slope, divergence, means, old, noise, advantages, precision, rows, n, n, 0.2, 0.5, 0.1)
	for at := range slope {
		lane := at % n
		loss := func(nudge float64) (loss, kl float64) {
			logRatio := 0.0
			for i := lane; i < rows*n; i += n {
				σ, μ, before := 1/float64(precision[i/n]), float64(means[i]), float64(old[i])
				if i == at {
					μ += nudge
				}
				acted := before + σ*float64(noise[i])
				logRatio += (square(acted-before) - square(acted-μ)) / (2 * σ * σ)
				loss, kl = loss+0.1*square(max(math.Abs(μ)-0.5, 0))/2, kl+square(μ-before)/(2*σ*σ)
			}
			ρ, a := math.Exp(logRatio), float64(advantages[lane])
			if min(max(ρ, 0.8), 1.2)*a < ρ*a {
				cut++
			}
			return loss - min(ρ*a, min(max(ρ, 0.8), 1.2)*a), kl
		}
		above, kl := loss(1e-7)
		below, _ := loss(-1e-7)
		if want := (above - below) / 2e-7; math.Abs(float64(slope[at])-want) > 1e-4 || math.Abs(float64(divergence[lane])-kl) > 1e-5 {
			t.Errorf("at %d the slope is %v and the divergence %v, want %v and %v", at, slope[at], divergence[lane], want, kl)
		}
	}
	if cut == 0 || cut == 2*rows*n {
		t.Errorf("the clip held in %d cases", cut)
	}
}

func square(x float64) float64 { return x * x }
