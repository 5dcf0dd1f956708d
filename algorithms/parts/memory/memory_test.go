package memory

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/exact/rng"
)

// A second output shows one trace at a time, while the first acts on the observations.
func TestWiredNodesHoldTheTraces(t *testing.T) {
	m := append(Memory{
		{Source: Bounded, Index: 1, Retention: 0.9, Gain: 1, Offset: 0.4}, {Source: Error, Index: 0, Other: 1, Ratio: 0.7, Offset: 0.3, Gain: 1},
		{Source: Delay, Index: 3, Retention: 0.6, Gain: 0.4}, {Source: Delay, Index: 6, Gain: 1},
	}, Fading(2, 1, 0, 0.9)...)
	random, moments := rng.Key(1).Stream(), make([]scaling.Moments, 2+len(m))
	for i := range moments {
		for range 5 {
			moments[i].Add(random.Uniform(-1, 2))
		}
	}
	for shown := 2; shown < len(moments); shown++ {
		n := netlist.New(2, 2)
		n.SetOutput(0, 0.1, netlist.Terms{0: 0.5, 1: -0.3})
		n.SetOutput(1, 0, netlist.Terms{m.Wire(n, moments)[shown]: 0.1})
		controller := network.New(n.Genome(scaling.Of([]scaling.Unit{{Size: 1}, {Size: 1}}, moments)))
		before, action := make([]float32, len(moments)), []float32{0}
		for step := range 30 {
			state := append([]float32{float32(random.Normal()), float32(random.Normal())}, make([]float32, len(m))...)
			if step == 0 {
				copy(before, state)
			}
			m.Advance(state, before, action)
			outputs := controller.Step([]float64{float64(state[0]), float64(state[1])})
			_, scale := m.Input(moments, shown)
			if got, want := math.Atanh(2*outputs[1]-1)/0.1, float64(state[shown])*scale; math.Abs(got-want) > 1e-4 {
				t.Fatalf("%+v at step %d is %v, want %v", m[shown-2], step, got, want)
			}
			before, action[0] = state, float32(2*outputs[0]-1)
		}
	}
}
