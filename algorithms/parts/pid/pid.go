// Package pid fits a network to a hand-made controller's episodes. It makes each output u, from 0 to 1, by the law
//
//	v = b + w·x + w′·Δx + a·z + c·d,   u = v clipped,   z += rate·(u − z),   d −= rate·d,
//
// with z = 0 and d = 1 at the start. At a = 1 that is a PID controller in its "automatic reset" form
// (Åström and Hägglund, 1995), and at a = 0 any linear feedback. Given the rate it is linear in the rest.
package pid

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/internal/numeric/linalg"
)

type law struct {
	rate float64
	// freezes stops z and d while u is at a bound, which is the other usual guard against windup.
	freezes bool
	// weights holds b, a, c, w and w′.
	weights []float64
	misfit  float64
}

// mostFitted bounds the steps of an episode that a law is fitted to.
const mostFitted = 1000

// Copy returns the network whose laws fit some of a buffer's episodes best. The actions must be
// continuous, and the buffer's memory must begin with each observation's last change.
func Copy(episodes []*evolve.Transitions, buffer *experience.Buffer) *genome.Genome {
	l, view := buffer.Layout, experience.NewView(buffer.Layout, true, 1, 1)
	view.Absorb(buffer)
	n, scaling := netlist.New(l.Observations, l.Actions.Continuous), view.Scaling(buffer)
	sources := l.Memory.Wire(n, view.Inputs)
	for output := range l.Actions.Continuous {
		best := law{misfit: math.Inf(1), weights: make([]float64, 3+2*l.Observations)}
		for rate := 1.0; rate > 1e-3; rate *= 0.93 {
			for _, freezes := range []bool{false, true} {
				candidate := law{rate: rate, freezes: freezes}
				if candidate.fit(episodes, output, scaling); candidate.misfit < best.misfit {
					best = candidate
				}
			}
		}
		feedback := netlist.Terms{}
		for column, weight := range best.weights[3:] {
			if math.Abs(weight) < 1e-4 {
				continue
			}
			if column >= l.Observations {
				// The view has a scale of its own for a change.
				_, own := l.Memory.Input(view.Inputs, column)
				_, observed := l.Memory.Input(view.Inputs, column-l.Observations)
				weight *= observed / own
			}
			feedback[sources[column]] = weight
		}
		best.wire(n, output, feedback)
	}
	return n.Genome(scaling)
}

// fit sets the weights by the steps at which u was between its bounds, and the misfit by all.
func (k *law) fit(episodes []*evolve.Transitions, output int, scaling *genome.Scaling) {
	var rows, freeRows [][]float64
	var outputs, freeOutputs []float64
	n := len(scaling.Shift)
	for _, t := range episodes {
		z, d := 0.0, 1.0
		for step := range min(t.Steps(), mostFitted) {
			row := append([]float64{1, z, d}, make([]float64, 2*n)...)
			for i, x := range t.Observations[step*n:][:n] {
				row[3+i] = min(max((x-scaling.Shift[i])*scaling.Scale[i], -scaling.Clip), scaling.Clip)
				if step > 0 {
					row[3+n+i] = row[3+i] - rows[len(rows)-1][3+i]
				}
			}
			u := t.Outputs[step*len(t.Outputs)/t.Steps()+output]
			rows, outputs = append(rows, row), append(outputs, u)
			free := 0 < u && u < 1
			if free {
				freeRows, freeOutputs = append(freeRows, row), append(freeOutputs, u)
			}
			if free || !k.freezes {
				z, d = math.FMA(k.rate, u-z, z), math.FMA(-k.rate, d, d)
			}
		}
	}
	penalties := make([]float64, 3+2*n)
	if linalg.Fill(penalties, 1e-4); len(freeRows) < 2*len(penalties) {
		freeRows, freeOutputs = rows, outputs
	}
	k.weights = linalg.NewRidge(freeRows, penalties).Fit(freeOutputs)
	for i, row := range rows {
		v := 0.0
		for j, x := range row {
			v = math.FMA(k.weights[j], x, v)
		}
		k.misfit += math.Abs(min(max(v, 0), 1) - outputs[i])
	}
}

// knots are the values of u between which straight pieces undo an output's sigmoid.
var knots = [...]float64{0, 0.01, 0.04, 0.1, 0.2, 0.35, 0.65, 0.8, 0.9, 0.96, 0.99, 1}

// wire adds an output's nodes. One holds a·z + c·d − c, which starts at 0 as all nodes do.
func (k law) wire(n *netlist.Netlist, output int, feedback netlist.Terms) {
	b, a, c := k.weights[0], k.weights[1], k.weights[2]
	held := n.Next()
	v, firstKnot := held+1, held+2
	lastKnot := firstKnot + len(knots) - 1
	below, rise, fall := lastKnot+1, lastKnot+2, lastKnot+3
	n.Linear(0, netlist.Terms{held: 1, rise: 1, fall: -1})
	feedback[held] = 1
	n.Linear(b+c, feedback)

	sum := func(u float64) float64 {
		u = min(max(u, 0.001), 0.999)
		return exact.Log(u/(1-u)) / network.RectifiedGain
	}
	pieces, before := netlist.Terms{}, 0.0
	for i, knot := range knots {
		slope := 0.0
		if i+1 < len(knots) {
			slope = (sum(knots[i+1]) - sum(knot)) / (knots[i+1] - knot)
		}
		pieces[n.Rectified(-knot, netlist.Terms{v: 1})] = slope - before
		before = slope
	}
	n.SetOutput(output, sum(0), pieces)

	// The change is rate·(a·u − c − held), in a part for each sign. Beyond a bound, brake holds both at 0.
	brake := 0.0
	if k.freezes {
		brake = 100
	}
	n.Rectified(0, netlist.Terms{v: -1})
	for _, rate := range []float64{k.rate, -k.rate} {
		gain := float64(rate * a)
		n.Rectified(-rate*c, netlist.Terms{held: -rate, firstKnot: gain, lastKnot: -gain - brake, below: -brake})
	}
}
