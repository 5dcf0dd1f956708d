package evolane_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/ppo"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/examples/go/docking"
)

func TestEveryAlgorithmRunsAGoTaskOnAnyWorkers(t *testing.T) {
	for _, algorithm := range registry.Algorithms() {
		options := evolane.Options{Algorithm: algorithm.Name, Evaluations: 200, Workers: 1}
		if algorithm.Budget != nil {
			options.Evaluations = 25 // It is made for few episodes, and spends more on each.
			options.Configure = func(s *trial.Settings) {
				registry.Section[sadneat.Settings](*s, "learner").Effort, registry.Section[ppo.Settings](*s, "ppo").Round = 0.01, 256
			}
		}
		one, err := evolane.Evolve(t.Context(), docking.Task(), options)
		options.Workers = 3
		three, also := evolane.Evolve(t.Context(), docking.Task(), options)
		if err != nil || also != nil || one.Evaluations < options.Evaluations || one.Digest != three.Digest || one.HeldOut != three.HeldOut {
			t.Errorf("%s: got %+v and %+v (%v, %v)", algorithm.Name, one, three, err, also)
		} else if ranges := one.Controller.Trained; ranges == nil || !reflect.DeepEqual(ranges, three.Controller.Trained) {
			t.Errorf("%s: the inputs have the ranges %v and %v", algorithm.Name, ranges, three.Controller.Trained)
		}
	}
}

func TestCancellationKeepsTheChampion(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := evolane.Evolve(ctx, mirrorTask, evolane.Options{Algorithm: "neat", Progress: func(logbook.Row) { cancel() }})
	if !errors.Is(err, context.Canceled) || result.Controller.Genome == nil {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestWrongOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]evolane.Options{
		`"nest"`: {Algorithm: "nest"}, "evaluations": {Evaluations: -1}, "population": {Algorithm: "neat", Population: 1}, "workers": {Workers: -1}, "held_out": {HeldOut: -1},
	} {
		if _, err := evolane.Evolve(t.Context(), mirrorTask, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := evolane.Evolve(t.Context(), envs.Single(envs.Spec{Observations: 1}, nil), evolane.Options{}); err == nil || !strings.Contains(err.Error(), "step limit") {
		t.Errorf("got %v", err)
	}
}
