package memory

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// Wire returns the nodes that hold a state's inputs, and adds those that keep its traces.
// The moments are the state's, and the network's own scaling must agree with them.
func (m Memory) Wire(n *netlist.Netlist, moments []scaling.Moments) (sources []int) {
	observations := len(moments) - len(m)
	for i := range observations {
		sources = append(sources, i)
	}
	if len(m) == 0 {
		return sources
	}
	// The last nodes are read before they update: started is 0 at the first step only, and
	// those after it hold the last observation. Each of the first nodes is an observation's
	// change plus the offset, which no change exceeds, and at the first step it is 0.
	const offset = 2 * scaling.Clip
	changes := n.Next()
	traces := changes + observations
	started := traces + len(m)
	for i := range observations {
		n.Rectified(-offset, netlist.Terms{i: 1, started: 2 * offset, started + 1 + i: -1})
	}
	var bounds []func()
	for i, t := range m {
		_, gain := m.Input(moments, observations+i)
		gain *= float64(t.Gain)
		bias, terms := 0.0, netlist.Terms{n.Next(): float64(t.Retention)}
		switch t.Source {
		case Change:
			_, scale := m.Input(moments, t.Index)
			terms[changes+t.Index], terms[started] = gain/scale, -offset*gain/scale
		case Action:
			span := n.Span(t.Index)
			gain /= span.High - span.Low
			terms[n.Output(t.Index)], terms[started] = 2*gain, -gain*(span.High+span.Low)
		case Delay, Bounded:
			_, scale := m.Input(moments, observations+t.Index)
			terms[traces+t.Index] = gain / scale
			if t.Source == Bounded {
				// What lies beyond each bound is taken off again, by nodes that come last.
				bounds = append(bounds, func() {
					for _, side := range []float64{1, -1} {
						terms[n.Rectified(-float64(t.Offset)*scale, netlist.Terms{traces + t.Index: side})] = -side * gain / scale
					}
				})
			}
		case Error:
			shift, scale := m.Input(moments, t.Index)
			otherShift, otherScale := m.Input(moments, t.Other)
			terms[t.Other] = -gain * float64(t.Ratio) / otherScale
			terms[t.Index] += gain / scale
			bias = gain * (math.FMA(-float64(t.Ratio), otherShift, shift) - float64(t.Offset))
		}
		sources = append(sources, n.Linear(bias, terms))
	}
	n.Rectified(1, nil)
	for i := range observations {
		n.Linear(0, netlist.Terms{i: 1})
	}
	for _, add := range bounds {
		add()
	}
	return sources
}

// Links returns the most that [Memory.Wire] adds, for so many observations.
func (m Memory) Links(observations int) int { return 4*min(observations, len(m)) + 3*len(m) }
