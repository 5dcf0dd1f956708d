package surrogate_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/internal/tasktest"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/cartpole"
	"github.com/evolane/evolane/rollout"
)

func imagining(t *testing.T, p evolve.Problem, population int, settings string) trial.Config {
	t.Helper()
	c := trial.Config{Algorithm: "sa-mbeann", Settings: trial.Defaults("sa-mbeann", p), Problem: p, Seed: 1, Number: 1}
	c.Settings.Resize(population)
	loop := registry.Section[surrogate.Settings](c.Settings, "surrogate")
	loop.Model, loop.WarmUp, loop.Infill, loop.Generations = surrogate.Dynamics, 0, population, 1
	if err := c.Settings.Overlay([]byte(settings)); err != nil {
		t.Fatal(err)
	}
	return c
}

func firstInfill(t *testing.T, task envs.Task, c trial.Config) (logbook.Step, []evolve.Result) {
	t.Helper()
	tr, err := trial.New(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	for {
		results := tasktest.Play(t, task, tr.Plan()...)
		if step := tr.Apply(results); step.Phase == surrogate.Infill {
			return step, results
		}
	}
}

func TestDynamicsRanksANewGenerationWithChoicesAndARareReward(t *testing.T) {
	task := cartpole.New()
	step, _ := firstInfill(t, task, imagining(t, rollout.Problem(task), 100, `{"mutation": {"step": 0.5, "initial_sd": 0.5}, "surrogate": {"warm_up": 3}}`))
	if ρ := step.Row.RankCorrelation; ρ == nil || *ρ < 0.5 {
		t.Errorf("the row is %+v", step.Row)
	}
}

func TestDynamicsRatesScaledGenomesOverWholeEpisodesFromTheirFirstSteps(t *testing.T) {
	task := tasktest.Plant{Origin: 300, Unit: 5, Steady: true}.Task()
	step, results := firstInfill(t, task, imagining(t, rollout.Problem(task), 40, `{"scale_inputs": true, "episodes": 20, "surrogate": {"horizon": 50}}`))
	var predicted, truth float64
	for i, e := range step.Evaluations {
		predicted, truth = predicted+e.Predicted, truth+results[i].Fitness
	}
	if ρ := *step.Row.RankCorrelation; ρ < 0.5 || math.Abs(predicted/truth-1) > 0.3 {
		t.Errorf("ρ is %v, and the predictions add up to %v where the scores do to %v", ρ, predicted, truth)
	}
}

// heater earns its temperature, which must stay below 0.2.
type heater struct{ x float64 }

func (h *heater) Reset(context.Context, uint64) ([]float64, error) {
	h.x = 0
	return []float64{h.x}, nil
}

func (h *heater) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	h.x += 0.2 * (action[0] - h.x)
	return envs.Outcome{Observation: []float64{h.x}, Reward: h.x, Excess: []float64{h.x - 0.2}}, nil
}

func TestDynamicsPicksGenomesThatKeepToALimit(t *testing.T) {
	spec := envs.Spec{
		Name: "heater", Version: 1, Observations: 1, MaxSteps: 20,
		Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}, Limits: []envs.Limit{{Name: "hot"}},
	}
	task := envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(heater), nil })
	_, results := firstInfill(t, task, imagining(t, rollout.Problem(task), 60, `{"surrogate": {"infill": 10}}`))
	if score := evolve.ScoreOf(results); score.Violations > 1 {
		t.Errorf("the infill's score is %+v", score)
	}
}

func TestDynamicsIsPinnedAndSurvivesRestores(t *testing.T) {
	c := imagining(t, trialtest.Config("sa-mbeann").Problem, 12, `{"scale_inputs": true, "surrogate": {"infill": 4, "stagnation": 8, "refit_every": 3, "horizon": 5}}`)
	if got := trialtest.Check(t, c, 12)[:16]; got != "dc432b95c3b9822f" {
		t.Errorf("the digest is %q", got)
	}
}

func TestDynamicsRefusesATaskThatItCannotLearn(t *testing.T) {
	for want, p := range map[string]evolve.Problem{
		"whole episodes": {Inputs: 2, Outputs: 1},
		"forbids":        {Inputs: 2, Outputs: 2, StepRewards: true, Actions: envs.ActionSpace{Masked: true}},
		"up to 128":      {Inputs: 128, Outputs: 1, StepRewards: true},
	} {
		if err := imagining(t, p, 12, "{}").Validate(); err == nil || !strings.Contains(err.Error(), "surrogate.model") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}
