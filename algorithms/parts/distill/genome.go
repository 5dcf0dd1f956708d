package distill

import (
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// Inputs says what a trained network reads: observations in their units, and then a memory.
type Inputs struct {
	Units   []scaling.Unit
	Memory  memory.Memory
	Moments []scaling.Moments
	// Spans, if set, has the part of each action's range that the network was trained on.
	Spans []netlist.Span
}

// Genome returns a network as a controller that takes raw observations and keeps its own memory.
// An output that the network lacks has the spread at which σ is 1.
func Genome(in Inputs, shape dense.Shape, weights dense.Vector, outputs int) *genome.Genome {
	n := netlist.New(len(in.Units), outputs)
	n.Spans = in.Spans
	for i := range outputs {
		n.SetOutput(i, action.UnitSpread, nil)
	}
	n.Layers(shape, weights, in.Memory.Wire(n, in.Moments))
	return n.Genome(scaling.Of(in.Units, in.Moments))
}
