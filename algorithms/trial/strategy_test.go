package trial_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/rollout"
)

func TestRegisterRefusesMistakes(t *testing.T) {
	part := func(section string, defaults any) strategy.Part[strategy.Strategy] {
		return strategy.Configured(section, defaults, func(any, strategy.Setup) (strategy.Strategy, error) { return nil, nil })
	}
	for name, a := range map[string]strategy.Algorithm{
		"taken name":         {Name: "neat", Version: 1, Part: part("own", struct{}{})},
		"name with a comma":  {Name: "a,b", Version: 1, Part: part("own", struct{}{})},
		"no version":         {Name: "a", Part: part("own", struct{}{})},
		"another's section":  {Name: "a", Version: 1, Part: part("mutation", struct{}{})},
		"a batch's key":      {Name: "a", Version: 1, Part: part("seed", struct{}{})},
		"a number":           {Name: "a", Version: 1, Part: part("own", 1)},
		"a phase of the end": {Name: "a", Version: 1, Part: part("own", struct{}{}), Phases: []strategy.Phase{"done"}},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was registered")
				}
			}()
			trial.Register(a)
		})
	}
}

func TestLongWorkIsCancelled(t *testing.T) {
	tr := start(t, small("sa-mbeann"), nil)
	for tr.Phase() != surrogate.SurrogateEvolution {
		step(tr, noisyBowl)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tr.ApplyContext(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the step ends with %v", err)
	}
}

// kelvin pays for heating exactly when it is colder than 293 K, at a pressure that says nothing.
type kelvin struct{ temperature float64 }

func (k *kelvin) Reset(_ context.Context, seed uint64) ([]float64, error) {
	k.temperature = 290 + float64(seed%7)
	return []float64{k.temperature, 101_325 + k.temperature}, nil
}

func (k *kelvin) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	k.temperature += action[0]
	return envs.Outcome{Observation: []float64{k.temperature, 101_325 + k.temperature}, Reward: -math.Abs(k.temperature - 293)}, nil
}

func TestEveryAlgorithmTellsKelvinsApartOnAUsersTask(t *testing.T) {
	spec := envs.Spec{Name: "kelvin", Observations: 2, MaxSteps: 10, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
	task := envs.Single(spec, func(context.Context) (envs.Environment, error) { return &kelvin{}, nil })
	runner, problem := rollout.New(task, nil, rollout.Options{}), rollout.Problem(task)
	defer runner.Close()
	problem.Costly = true
	for _, a := range registry.Algorithms() {
		tr := start(t, trial.Config{Algorithm: a.Name, Settings: trial.Defaults(a.Name, problem), Problem: problem, Seed: 1}, nil)
		play := func(requests []evolve.Request) ([]evolve.Result, error) { return runner.Results(t.Context(), requests) }
		for tr.Progress().Evaluations < cmp.Or(map[string]int{"sa-model": 12}[a.Name], 400) {
			results, err := play(tr.Plan())
			if err != nil {
				t.Fatal(err)
			}
			tr.Apply(results)
		}
		final, err := tr.Final(0.2, play)
		if err != nil {
			t.Fatal(err)
		}
		heat := func(temperature float64) float64 {
			return network.New(final.Winner.Genome).Step([]float64{temperature, 101_325 + temperature})[0]
		}
		if cold, warm := heat(290), heat(296); cold <= 0.5 || warm >= 0.5 {
			t.Errorf("%s gives %v when it is cold, and %v when it is warm", a.Name, cold, warm)
		}
	}
}
