// Package trialtest checks that an algorithm keeps the promises on which resumption,
// clusters and audits rest. Run it on any algorithm that you register.
package trialtest

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

// Task returns a small noisy task with three observations, two actions and three stages.
func Task() envs.Task {
	spec := envs.Spec{
		Name: "drift", Version: 1, Observations: 3, MaxSteps: 7, Stages: []float64{1, 2, 3},
		Actions: envs.ActionSpace{Low: []float64{-1, -1}, High: []float64{1, 1}},
	}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return &drift{}, nil })
}

// drift pays for holding a point near the origin against gusts.
type drift struct {
	random rng.Stream
	x, y   float64
}

func (d *drift) Reset(_ context.Context, seed uint64) ([]float64, error) {
	d.random = rng.Key(seed).Stream()
	d.x, d.y = d.random.Normal(), d.random.Normal()
	return []float64{d.x, d.y, 300}, nil
}

func (d *drift) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	d.x, d.y = d.x+action[0]+d.random.Normal(), d.y+action[1]
	return envs.Outcome{Observation: []float64{d.x, d.y, 300}, Reward: -math.Abs(d.x) - math.Abs(d.y), Terminated: d.x > 4}, nil
}

// Config returns a trial of an algorithm on [Task], with a small population.
func Config(algorithm string) trial.Config {
	problem := rollout.Problem(Task())
	settings := trial.Defaults(algorithm, problem)
	settings.Resize(12)
	settings.ScaleInputs = true
	return trial.Config{Algorithm: algorithm, Settings: settings, Problem: problem, Seed: 1, Number: 1}
}

// Check takes some steps of a trial on [Task], in which some evaluations fail. A second
// trial, which has three cores and is restored from a snapshot before every step, must take
// the same steps and end with the same final. It returns the digest, for a test to pin.
func Check(t *testing.T, config trial.Config, steps int) string {
	t.Helper()
	runner := rollout.New(Task(), nil, rollout.Options{})
	defer runner.Close()
	play := func(requests []evolve.Request) ([]evolve.Result, error) {
		results, err := runner.Results(t.Context(), requests)
		for i, request := range requests {
			random := rng.Key(request.Seed).For("fate").At(i).Stream()
			if results[i].Rate = random.Float(); random.Chance(0.02) {
				results[i] = evolve.Result{Fitness: evolve.FailedFitness, Failed: true}
			}
		}
		return results, err
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}

	pool := cores.NewPool(3)
	unbroken, err := trial.New(config, nil)
	check(err)
	restored, err := trial.New(config, pool)
	check(err)
	digest, rows := "", 0
	for i := range steps {
		if i%2 == 1 {
			unbroken.Plan()
			restored.Plan()
		}
		want, err := unbroken.Snapshot()
		check(err)
		snapshot, err := restored.Snapshot()
		check(err)
		if !bytes.Equal(snapshot, want) {
			t.Fatalf("before step %d the state differs from the unbroken trial's", i)
		}
		restored, err = trial.Restore(config, pool, snapshot)
		check(err)

		results, err := play(unbroken.Plan())
		check(err)
		if !reflect.DeepEqual(restored.Plan(), unbroken.Plan()) {
			t.Fatalf("step %d asks for other evaluations after a restore: is all that the strategy remembers in its State, and exported?", i)
		}
		step, err := unbroken.ApplyContext(t.Context(), results)
		check(err)
		again, err := restored.ApplyContext(t.Context(), results)
		check(err)
		if !reflect.DeepEqual(again, step) {
			t.Fatalf("after a restore, step %d is\n%+v\nand unbroken\n%+v", i, again, step)
		}
		if _, err := json.Marshal(step); err != nil {
			t.Fatalf("step %d cannot be stored: %v", i, err)
		}
		if digest = logbook.Chain(digest, step.Phase, step.Evaluations, results); step.Row != nil {
			rows++
		}
	}
	if got := restored.Progress(); got != unbroken.Progress() || got.Digest != digest {
		t.Fatalf("restored %+v, unbroken %+v, and the steps chain to %s", got, unbroken.Progress(), digest)
	}
	if rows == 0 || unbroken.Champion() == nil {
		t.Fatalf("%d steps gave %d rows and the champion %v, and a trial needs both to stop", steps, rows, unbroken.Champion())
	}
	final, err := unbroken.Final(0.1, play)
	check(err)
	if again, err := restored.Final(0.1, play); err != nil || !reflect.DeepEqual(again, final) {
		t.Fatalf("the final differs after a restore (%v)", err)
	}
	return digest
}
