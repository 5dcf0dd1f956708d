package relay

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/exact/rng"
)

func search(p evolve.Problem, start *genome.Genome) *Search {
	s := &Search{Settings: Defaults(p), Problem: p, Population: DefaultPopulation(p), Episodes: 1}
	s.Begin(start)
	return s
}

func TestGrowingAndRescalingKeepBehaviour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rng.Key(rapid.Uint64().Draw(t, "key"))
		start := genometest.Random(key, genome.Operons, 3, 2)
		s := search(evolve.Problem{Inputs: 3, Outputs: 2}, start)
		s.Grow(key)
		s.Grow(key.At(1))
		// The second input is constant.
		s.rescale([]evolve.Result{{Observed: &evolve.Observed{Count: 2, Sum: []float64{4, 0.2, 0}, Squares: []float64{16, 0.02, 0.5}}}})
		grown := s.State.Parent
		if err := grown.Validate(); err != nil || len(grown.Shape.Nodes) != len(start.Shape.Nodes)+2 {
			t.Fatalf("%d nodes became %d: %v", len(start.Shape.Nodes), len(grown.Shape.Nodes), err)
		}
		if c := grown.Scaling; !slices.Equal(c.Shift, []float64{2, 0.1, 0}) || !slices.Equal(c.Scale, []float64{0.5, 1, 2}) {
			t.Fatalf("the scaling is %v", c)
		}
		before, after := network.New(start), network.New(grown)
		for range 3 {
			observation := []float64{0.3, -1, 0.2}
			got, want := after.Step(observation), before.Step(observation)
			if math.Abs(got[0]-want[0])+math.Abs(got[1]-want[1]) > 1e-9 {
				t.Fatalf("the outputs %v became %v", want, got)
			}
		}
	})
}

// In these episodes a leg's reward is paid in the next one, for the state that it left.
func delayedRuns(key rng.Key) (runs []run, deserts []float64) {
	random := key.Stream()
	for range 100 {
		r := run{States: [][]float32{{float32(random.Normal())}}}
		for leg := range 8 {
			left := random.Normal()
			r.Rewards, r.States = append(r.Rewards, 5+float64(r.States[leg][0])), append(r.States, []float32{float32(left)})
			deserts = append(deserts, left)
		}
		runs = append(runs, r)
	}
	return runs, deserts
}

func TestSurrogateCreditsTheChildThatEarnedTheReward(t *testing.T) {
	s := search(evolve.Problem{Inputs: 1, Outputs: 1, StepRewards: true}, nil)
	s.Horizon = float64(s.Leg)
	for generation := range 4 {
		runs, deserts := delayedRuns(rng.Key(generation))
		scores, ρ := s.score(runs)
		if generation < 3 {
			continue
		}
		for i, score := range slices.Concat(scores...) {
			if want := deserts[i] / math.E; math.Abs(score-want) > 0.15 {
				t.Fatalf("leg %d scores %v, want %v", i, score, want)
			}
		}
		if *ρ < 0.85 {
			t.Errorf("the rank correlation is %v", *ρ)
		}
	}
	if legs := 8 * len(s.State.Model.Runs); legs != memory {
		t.Errorf("the model keeps %d legs", legs)
	}
}

func TestParentMovesAwayFromAFailureAndStaysAmongEquals(t *testing.T) {
	s := search(evolve.Problem{Inputs: 30, Outputs: 5}, nil)
	requests := s.Ask(1)
	results := make([]evolve.Result, len(requests))
	s.Tell(requests, results)
	if values := s.State.Parent.Values; slices.Min(values) != 0 || slices.Max(values) != 0 {
		t.Fatal("equal scores moved the parent")
	}
	results[0] = evolve.Result{Fitness: evolve.FailedFitness, Failed: true}
	s.Tell(requests, results)
	along := 0.0
	for i, x := range s.State.Parent.Values {
		along += x * requests[0].Genome.Values[i]
	}
	if !(along < 0) {
		t.Errorf("the parent moved %v along the mutation that failed", along)
	}
}
