package pathwise

import (
	"context"
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/internal/tasktest"
	"github.com/evolane/evolane/algorithms/parts/distill"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// The linear-quadratic problem x′ = a·x + b·u + noise, with the cost x² + r·u².
const a, b, r, deviation, length = 0.95, 0.2, 2.0, 0.1, 200

type linear struct {
	random rng.Stream
	x      float64
}

func (l *linear) Reset(_ context.Context, seed uint64) ([]float64, error) {
	*l = linear{random: rng.Key(seed).Stream()}
	return []float64{0}, nil
}

func (l *linear) Step(_ context.Context, u []float64) (envs.Outcome, error) {
	cost := l.x*l.x + r*u[0]*u[0]
	l.x = a*l.x + b*u[0] + deviation*l.random.Normal()
	return envs.Outcome{Observation: []float64{l.x}, Reward: -cost}, nil
}

// With a horizon of 2, most of the gradient must come from the value.
func TestItReachesTheCostOfRiccatisSolution(t *testing.T) {
	p := 1.0
	for range 1000 {
		p = 1 + a*a*p - a*b*p*a*b*p/(r+b*b*p)
	}
	spec := envs.Spec{Name: "linear", Version: 1, Observations: 1, MaxSteps: length, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
	task := envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(linear), nil })
	_, buffer := tasktest.Explored(t, task, "", 0.3, 10)
	w, err := new(dynamics.Model).Fit(t.Context(), buffer, dynamics.Fitting{Spec: spec, Hidden: []int{16}, Updates: 120, Rate: 3e-3})
	if err != nil {
		t.Fatal(err)
	}
	for _, horizon := range []int{2, 30} {
		l := New(1, 1, 1, nil, []int{32, 32})
		l.Train(t.Context(), Round{World: w, Updates: 800, Horizon: horizon, Shards: 1, Discount: 0.98, Rate: 0.01, ValueRate: 3e-3, Entropy: -2.5})
		g := distill.Genome(distill.Inputs{Units: buffer.Units, Moments: w.Moments[:1]}, l.Policy.Shape, l.Policy.Weights, 1)
		cost, least := -tasktest.Play(t, task, evolve.Request{Genome: g, Episodes: 300})[0].Fitness/length, p*deviation*deviation
		if math.Abs(cost/least-1) > 0.05 {
			t.Errorf("with a horizon of %d a step costs %v, and the least is %v", horizon, cost, least)
		}
	}
}
