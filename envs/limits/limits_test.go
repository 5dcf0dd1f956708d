package limits_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/limits"
)

// boiler warms by its action. Its sensor reads 1 too low, and its info stops after two steps.
type boiler struct {
	temperature float64
	steps       int
}

func (b *boiler) Reset(context.Context, uint64) ([]float64, error) {
	*b = boiler{temperature: 300}
	return []float64{299, 7}, nil
}

func (b *boiler) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	b.temperature, b.steps = b.temperature+action[0], b.steps+1
	return envs.Outcome{Observation: []float64{b.temperature - 1, 7}}, nil
}

func (b *boiler) Info(context.Context, int) (map[string]float64, error) {
	if b.steps > 2 {
		return nil, nil
	}
	return map[string]float64{"temperature": b.temperature, "wall.0": 1, "wall.1": float64(2 * b.steps), "TIC-1 PV": 5}, nil
}

func wrap(t *testing.T, condition string) (task envs.Stepper, opened int, err error) {
	spec := envs.Spec{
		Observations: 2, MaxSteps: 9, Actions: envs.ActionSpace{Low: []float64{1}, High: []float64{9}},
		Names: envs.Names{Observations: []string{"temperature", "level"}, Actions: []string{"power"}},
	}
	inner := envs.Single(spec, func(context.Context) (envs.Environment, error) { opened++; return new(boiler), nil })
	task, err = limits.Wrap(t.Context(), inner, []envs.Limit{{Name: "limit", Condition: condition}})
	return task, opened, err
}

func TestConditionsNameTheObservationTheActionAndTheInfo(t *testing.T) {
	for _, c := range []struct {
		condition string
		excess    []float64
		probes    int
	}{
		{"temperature > 305", []float64{-4, -1, 7}, 0},
		{"observation[0] > 305 || observation.level > 7.5", []float64{-0.5, -0.5, 7}, 0},
		{"abs(action) > 3", []float64{-1, 0, 5}, 0},
		{"power - before(power) > 2", []float64{-2, -1, 3}, 0},
		{"rate(temperature) > 2 && time < 9", []float64{0, 1, 6}, 0},
		{"info.temperature > 305", []float64{-3, 0, 1}, 1},
		{`wall > value["TIC-1 PV"]`, []float64{-3, -1, 1}, 1},
	} {
		task, probes, err := wrap(t, c.condition)
		if err != nil || probes != c.probes {
			t.Fatalf("%s opened %d simulators (%v)", c.condition, probes, err)
		}
		s, _ := task.Open(t.Context())
		frame := s.Frame()
		for range 2 {
			var got []float64
			frame.Active[0], err = true, s.Reset(t.Context(), 0, envs.Episode{})
			for _, power := range []float64{2, 3, 8} {
				if frame.Action[0] = power; err == nil {
					err = s.Step(t.Context())
				}
				got = append(got, frame.Excess[0])
			}
			if !slices.Equal(got, c.excess) || err != nil {
				t.Errorf("%s has the excess %v, want %v (%v)", c.condition, got, c.excess, err)
			}
		}
		if _, informs := envs.As[envs.Informer](s); !informs {
			t.Error("the simulator's info is hidden")
		}
	}
}

func TestAWrongNameGetsAHint(t *testing.T) {
	for condition, want := range map[string]string{"temprature > 1": `"temperature"`, "info.wal > 1": `"wall"`, "action[1] > 0": "the list has 1 values"} {
		if _, _, err := wrap(t, condition); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", condition, err, want)
		}
	}
}
