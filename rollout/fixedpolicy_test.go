package rollout

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/envs"
)

// counter observes its step, and pays the first value of the action.
type counter struct {
	step   float64
	advice func(step float64) []float64
}

func (c *counter) Reset(context.Context, uint64) ([]float64, error) {
	c.step = 0
	return []float64{0}, nil
}

func (c *counter) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	c.step++
	return envs.Outcome{Observation: []float64{c.step}, Reward: action[0]}, nil
}

func (c *counter) Advise(context.Context, int) ([]float64, error) { return c.advice(c.step), nil }

func (c *counter) Info(context.Context, int) (map[string]float64, error) {
	if c.step != 2 {
		return nil, nil
	}
	return map[string]float64{"second": 7}, nil
}

func counterTask(steps int, advice func(float64) []float64) envs.Task {
	spec := envs.Spec{
		Observations: 1, MaxSteps: steps, Baseline: "ramp", Names: envs.Names{Actions: []string{"force", "gear"}},
		Actions: envs.ActionSpace{Low: []float64{1}, High: []float64{5}, Choices: []envs.Choice{{Start: -1, Count: 3}}},
	}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return &counter{advice: advice}, nil })
}

func under(policy evolve.FixedPolicy) evolve.Request {
	return evolve.Request{Genome: genometest.Layered(1, 1, 4, 4), Policy: policy, Trace: true, Record: true}
}

func TestFixedPoliciesActWithinTheSpace(t *testing.T) {
	task := counterTask(4, func(step float64) []float64 { return []float64{2 * step, step - 1} })
	got := answers(t, task, under(evolve.Baseline), under(evolve.Idle))
	for i, want := range [][]evolve.Series{
		{{Name: "force", Values: []float64{1, 2, 4, 5}}, {Name: "gear", Values: []float64{-1, 0, 1, 1}}},
		{{Name: "force", Values: []float64{1, 1, 1, 1}}, {Name: "gear", Values: []float64{0, 0, 0, 0}}},
	} {
		if !reflect.DeepEqual(got[i].Trace.Actions, want) {
			t.Errorf("policy %d did %v", i, got[i].Trace.Actions)
		}
	}
	trace, info := got[0].Trace, got[0].Trace.Info[0].Values
	if got[0].Fitness != 12 || got[0].Transitions.Outputs[4] != 0.25 || !slices.Equal(trace.Observations[0].Values, []float64{0, 1, 2, 3}) ||
		len(info) != 4 || info[1] != 7 || !math.IsNaN(info[0]) || !math.IsNaN(info[3]) {
		t.Errorf("the baseline's episode is %+v, with %+v", got[0], trace)
	}
}

func TestIdleTakesTheTasksOwnAction(t *testing.T) {
	spec := counterTask(1, nil).Spec()
	spec.Idle = []float64{4, -1}
	task := envs.Single(spec, func(context.Context) (envs.Environment, error) { return &counter{}, nil })
	if got := answers(t, task, under(evolve.Idle))[0].Trace.Actions; got[0].Values[0] != 4 || got[1].Values[0] != -1 {
		t.Errorf("doing nothing is %v", got)
	}
}

func TestRandomPolicyIsEven(t *testing.T) {
	const steps = 30_000
	result, gears := answers(t, counterTask(steps, nil), under(evolve.Random))[0], map[float64]float64{}
	for _, gear := range result.Trace.Actions[1].Values {
		gears[gear] += 1.0 / steps
	}
	if math.Abs(result.Fitness/steps-3) > 0.03 || math.Abs(gears[-1]-1.0/3) > 0.01 || math.Abs(gears[1]-1.0/3) > 0.01 {
		t.Errorf("the mean force is %v, and the gears' shares are %v", result.Fitness/steps, gears)
	}
}

func TestABaselineThatGivesNoActionIsUnfit(t *testing.T) {
	for _, action := range [][]float64{{1}, {math.NaN(), 0}} {
		runner := New(counterTask(4, func(float64) []float64 { return action }), nil, Options{OnFailure: Worst})
		if _, err := runner.Results(t.Context(), []evolve.Request{under(evolve.Baseline)}); !errors.Is(err, envs.ErrUnfit) {
			t.Errorf("%v: %v", action, err)
		}
	}
}
