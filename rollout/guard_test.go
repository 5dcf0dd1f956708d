package rollout

import (
	"reflect"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/envs"
)

func TestAGuardedEpisodeIsThatOfTheExport(t *testing.T) {
	c := control.Controller{Genome: genometest.Random(1, genome.Recurrent, 2, 4), Spec: drift{}.Spec()}
	c.Trained = &control.Trained{Ranges: envs.Ranges{Low: []float64{-50, 4}, High: []float64{50, 9}}}
	var requests []evolve.Request
	for seed := range uint64(12) {
		requests = append(requests, evolve.Request{Genome: c.Genome, Seed: seed, Episodes: 1, Trace: true, Watch: true, Accept: c.Trained.Accepted()})
	}
	runner := New(newDrift(5), nil, DefaultOptions())
	defer runner.Close()
	results, err := runner.Results(t.Context(), requests)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		policy, bad, place, left := NewPolicy(c), 0, result.Trace.Observations[0].Values, result.Trace.Observations[1].Values
		for step := range left {
			if got, want := result.Trace.Actions[0].Values[step], policy.Act([]float64{place[step], left[step]}, nil)[0]; got != want {
				t.Errorf("step %d has the action %v, and the policy %v", step, got, want)
			}
			bad += policy.BadInputs()
		}
		seen := &envs.Ranges{Low: []float64{slices.Min(place), slices.Min(left)}, High: []float64{slices.Max(place), slices.Max(left)}}
		if bad == 0 || result.BadInputs != bad || !reflect.DeepEqual(result.Seen, seen) {
			t.Errorf("%d bad inputs and the ranges %v, want %d and %v", result.BadInputs, result.Seen, bad, seen)
		}
	}
}
