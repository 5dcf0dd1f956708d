package rollout

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/envs"
)

// ramp rises by its action from its seed's last digit, must stay below 10, and trips above 12.
// Its baseline lowers it by 1 in the first step that it is asked about, and then holds it.
type ramp struct{ x, advice float64 }

func (r *ramp) Reset(_ context.Context, seed uint64) ([]float64, error) {
	*r = ramp{float64(seed % 10), -1}
	return []float64{r.x}, nil
}

func (r *ramp) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	r.x += action[0]
	return envs.Outcome{Observation: []float64{r.x}, Terminated: r.x > 12, Excess: []float64{r.x - 10}}, nil
}

func (r *ramp) Advise(context.Context, int) ([]float64, error) {
	advice := r.advice
	r.advice = 0
	return []float64{advice}, nil
}

// climb plays a network whose action is 1 on a ramp.
func climb(t *testing.T, r evolve.Request) evolve.Result {
	spec := envs.Spec{Observations: 1, MaxSteps: 8, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{3}}, Baseline: "hold", Limits: make([]envs.Limit, 1)}
	runner := New(envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(ramp), nil }), nil, Options{})
	defer runner.Close()
	r.Genome = netlist.New(1, 1).Genome(nil)
	results, err := runner.Results(t.Context(), []evolve.Request{r})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func TestViolationsAndEarlyEndsAreCountedByEpisode(t *testing.T) {
	for seed, want := range map[uint64]evolve.Safety{2: {Excess: []float64{0}}, 4: {Violations: 1, Excess: []float64{2}}, 9: {Violations: 1, EarlyEnds: 1, Excess: []float64{3}}} {
		if got := climb(t, evolve.Request{Seed: seed}).Safety; !reflect.DeepEqual(*got, want) {
			t.Errorf("from %d: %+v, want %+v", seed, got, want)
		}
	}
	many, want := evolve.Request{Seed: 9, Episodes: 20}, 0
	for n := range many.Episodes {
		if (job{Request: &many}).episode(n).Seed%10 > 2 {
			want++
		}
	}
	if got := climb(t, many).Safety.Violations; got != want || want == many.Episodes {
		t.Errorf("%d violations, want %d", got, want)
	}
}

func TestTheBaselineTakesOverAfreshAndForGood(t *testing.T) {
	result := climb(t, evolve.Request{Seed: 4, Record: true, Margins: []float64{0.5}, Lookahead: []float64{2}})
	// At 8, two more such rises would come within the margin.
	if got := result.Transitions.Excess; !slices.Equal(got, []float64{-5, -4, -3, -2, -3, -3, -3, -3}) || result.Safety.Rescues != 1 {
		t.Errorf("the excess is %v, with %+v", got, result.Safety)
	}
}

func TestNoiseStopsNearALimit(t *testing.T) {
	for policy, calm := range map[evolve.FixedPolicy]float64{"": 0.5, evolve.Baseline: 0.25} {
		for quiet, noisy := range map[float64]bool{100: false, -100: true} {
			outputs := climb(t, evolve.Request{Policy: policy, Record: true, Explore: &evolve.Explore{Scale: 0.1}, Quiet: []float64{quiet}, Lookahead: []float64{0}}).Transitions.Outputs
			if slices.ContainsFunc(outputs[1:], func(y float64) bool { return y != calm }) != noisy {
				t.Errorf("%q within %v of the limit has the outputs %v", policy, quiet, outputs)
			}
		}
	}
}
