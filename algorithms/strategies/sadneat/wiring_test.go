package sadneat

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/dense"
	"github.com/evolane/evolane/rollout"
)

func TestAGenomeActsAsTheNetworkThatWasTrained(t *testing.T) {
	runner := rollout.New(holding{origin: 300, unit: 0.01}.task(), nil, rollout.Options{})
	defer runner.Close()
	play := func(request evolve.Request) []*evolve.Transitions {
		results, err := runner.Results(t.Context(), []evolve.Request{request})
		if err != nil {
			t.Fatal(err)
		}
		return []*evolve.Transitions{results[0].Transitions}
	}
	layout := experience.Layout{Observations: 2, Actions: experience.Actions{Continuous: 1}, Memory: true}
	for _, inputs := range []int{layout.Observations, layout.Inputs()} {
		replay, view := &experience.Replay{Layout: layout}, &experience.View{Discount: 0.9, Lookahead: 1, Inputs: make([]experience.Moments, inputs)}
		first := episode(newSketch(2, 1).genome(nil), 1)
		first.Explore = &evolve.Explore{Scale: 2, Correlation: 0.9}
		for first.Seed = range uint64(3) {
			replay.Add(play(first))
		}
		view.Absorb(replay)

		shape := dense.Shape{Sizes: []int{inputs, 8, 8, 1}}
		weights, s, before := shape.Random(2, 1), newSketch(2, 1), replay.Rows
		s.addLayers(shape, weights, s.addInputs(layout, view))
		g := s.genome(view.Scaling(replay))
		if err := g.Validate(); err != nil {
			t.Fatal(err)
		}
		if _, links := g.Shape.Size(); inputs > 2 && links > (inputs+9)*8+memoryLinks(layout) {
			t.Errorf("%d links are more than were allowed for", links)
		}
		replay.Add(play(episode(g, 3)))

		b := experience.NewBatch(inputs, 1)
		view.Source(replay).Draw(b, replay.Rows-before, new(rng.Key(4).Stream()))
		for j, sum := range dense.NewPass(shape, experience.BatchSize).Forward(weights, b.Now).Row(0) {
			if got, want := float64(b.Action.Row(0)[j]), math.Tanh(float64(sum)); math.Abs(got-want) > 1e-4 {
				t.Fatalf("with %d inputs the genome did %v, and the network does %v", inputs, got, want)
			}
		}
	}
}
