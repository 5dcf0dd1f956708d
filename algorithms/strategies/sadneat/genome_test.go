package sadneat

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/distill"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

func TestAGenomeActsAsTheNetworkThatWasTrained(t *testing.T) {
	runner := rollout.New(holding{origin: 300, unit: 0.01}.task(), nil, rollout.Options{})
	defer runner.Close()
	play := func(request evolve.Request) []*evolve.Transitions {
		request.Record = true
		results, err := runner.Results(t.Context(), []evolve.Request{request})
		if err != nil {
			t.Fatal(err)
		}
		return []*evolve.Transitions{results[0].Transitions}
	}
	layout := experience.Layout{Observations: 2, Actions: action.Space{Continuous: 1}, Memory: append(memory.Memory{{Source: memory.Change, Gain: 1}, {Source: memory.Delay, Index: 2, Retention: 0.5, Gain: 0.5}, {Source: memory.Action, Gain: 1}}, memory.Fading(2, 1, 0.9)...)}
	for _, remembers := range []bool{false, true} {
		buffer, view := &experience.Buffer{Layout: layout}, experience.NewView(layout, remembers, 0.9, 1)
		inputs := len(view.Inputs)
		first := episode(netlist.New(2, 1).Genome(nil), 1)
		first.Explore = &evolve.Explore{Scale: 2, Correlation: 0.9}
		for first.Seed = range uint64(3) {
			buffer.Add(play(first))
		}
		view.Absorb(buffer)

		shape := dense.Shape{Sizes: []int{inputs, 8, 8, 1}}
		weights, before := shape.Random(2, 1), buffer.Rows
		g := distill.Genome(distill.Inputs{Units: buffer.Units, Memory: view.Memory, Moments: view.Inputs}, shape, weights, 1)
		if err := g.Validate(); err != nil {
			t.Fatal(err)
		}
		if _, links := g.Shape.Size(); inputs > 2 && links > (inputs+9)*8+view.Memory.Links(2) {
			t.Errorf("%d links are more than were allowed for", links)
		}
		buffer.Add(play(episode(g, 3)))

		b := experience.NewBatch(inputs, 1)
		view.Source(buffer).Newest(buffer.Rows-before).Steps(b, new(rng.Key(4).Stream()))
		for j, sum := range dense.NewPass(shape, experience.BatchSize).Forward(weights, b.Now).Row(0) {
			if got, want := float64(b.Action.Row(0)[j]), math.Tanh(float64(sum)); math.Abs(got-want) > 1e-4 {
				t.Fatalf("with %d inputs the genome did %v, and the network does %v", inputs, got, want)
			}
		}
	}
}
