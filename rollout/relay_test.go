package rollout

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

func TestRelayHandsOverAfterEachLeg(t *testing.T) {
	var team []*genome.Genome
	for _, request := range randomRequests(4) {
		team = append(team, request.Genome)
	}
	// An episode of drift has seed + 1 steps, and 12 at most.
	cases := []struct {
		seed      uint64
		leg, next int
		steps     []int
		states    int
	}{
		{15, 4, 3, []int{4, 4, 4}, 4},
		{15, 5, 3, []int{5, 7}, 3},
		{15, 2, 1, []int{2, 10}, 3},
		{15, 7, 3, []int{12}, 1},
		{7, 4, 3, []int{4, 4}, 2},
		{4, 4, 3, []int{4, 1}, 2},
	}
	var requests []evolve.Request
	for _, c := range cases {
		requests = append(requests, evolve.Request{Genome: team[0], Seed: c.seed, Observe: true, Relay: &evolve.Relay{Leg: c.leg, Next: team[1 : 1+c.next]}})
	}
	results, err := New(newDrift(3), nil, DefaultOptions()).Results(t.Context(), requests)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		got := results[i].Observed
		if len(got.Rewards) != len(c.steps) || len(got.States) != c.states {
			t.Fatalf("%+v gives %d legs and %d states", c, len(got.Rewards), len(got.States))
		}
		place, left, total := 0.0, float64(1+c.seed), 0.0
		for leg, steps := range c.steps {
			policy, state, sum := NewPolicy(control.Controller{Genome: team[leg], Spec: drift{}.Spec()}), float32(place), 0.0
			for range steps {
				action := policy.Act([]float64{place, left}, nil)
				place, left = place+action[0]+action[1], left-1
				sum += place
			}
			if total += sum; got.Rewards[leg] != sum || got.States[leg][0] != state {
				t.Errorf("%+v: leg %d earns %v from %v, want %v from %v", c, leg, got.Rewards[leg], got.States[leg][0], sum, state)
			}
		}
		if math.Abs(results[i].Fitness-total) > 1e-12 {
			t.Errorf("%+v has the fitness %v, and its legs %v", c, results[i].Fitness, total)
		}
	}
}
