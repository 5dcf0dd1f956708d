package reporttest

import (
	"context"
	"math"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
)

// These tasks have episodes of one step. The reward of "noise" depends mostly on
// the seed, that of "flat" is always 1, and that of "broken" is never a number.
func init() {
	for name, reward := range map[string]func(seed uint64, action float64) float64{
		"noise":  func(seed uint64, action float64) float64 { return float64(seed%1000)/100 + action },
		"flat":   func(uint64, float64) float64 { return 1 },
		"broken": func(uint64, float64) float64 { return math.NaN() },
	} {
		spec := envs.Spec{Name: name, Version: 1, Observations: 1, MaxSteps: 1, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
		catalogue.Register(catalogue.Fixed(name, "a task for tests", func() envs.Task {
			return envs.Single(spec, func(context.Context) (envs.Environment, error) { return &oneStep{reward: reward}, nil })
		}))
	}
}

type oneStep struct {
	seed   uint64
	reward func(seed uint64, action float64) float64
}

func (e *oneStep) Reset(_ context.Context, seed uint64) ([]float64, error) {
	e.seed = seed
	return []float64{1}, nil
}

func (e *oneStep) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	return envs.Outcome{Observation: []float64{1}, Reward: e.reward(e.seed, action[0]), Terminated: true}, nil
}
