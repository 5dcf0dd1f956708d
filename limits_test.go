package evolane_test

import (
	"context"
	"testing"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
)

// kettle pays for heat, which follows its action. Without a limit the best is full power.
type kettle struct{ heat float64 }

func (k *kettle) Reset(context.Context, uint64) ([]float64, error) {
	k.heat = 0
	return []float64{0}, nil
}

func (k *kettle) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	k.heat += (action[0] - k.heat) / 4
	return envs.Outcome{Observation: []float64{k.heat}, Reward: k.heat}, nil
}

func TestEveryAlgorithmPutsALimitBeforeTheScore(t *testing.T) {
	const steps = 20
	spec := envs.Spec{Name: "kettle", Version: 1, Observations: 1, MaxSteps: steps, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
	task := envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(kettle), nil })
	for _, algorithm := range registry.Algorithms() {
		t.Run(algorithm.Name, func(t *testing.T) {
			o := evolane.Options{Algorithm: algorithm.Name, Evaluations: 400, Population: 20, HeldOut: 3, Workers: 1, Limits: map[string]string{"boils": "observation[0] > 0.4"}}
			if algorithm.IgnoresPopulation {
				o.Evaluations, o.Population = map[string]int{"sa-model": 12, "sa-dneat": 400, "ppo": 2000}[algorithm.Name], 0
				o.Configure = func(s *trial.Settings) { registry.Section[sadneat.Settings](*s, "learner").Effort = 0.2 }
			}
			result, err := evolane.Evolve(t.Context(), task, o)
			if err != nil || result.HeldOutViolations > 0 || result.Unsafe || result.HeldOut < 0.15*steps {
				t.Errorf("it scores %v with %d violations (%v)", result.HeldOut, result.HeldOutViolations, err)
			}
			if result.Violations == 0 {
				t.Error("the search never met the limit")
			}
		})
	}
}
