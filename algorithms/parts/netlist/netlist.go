// Package netlist builds the genome of a rectified network, node by node.
//
// Hidden nodes update in the order that they are added, and then the outputs:
//
//	rectified = max(0, bias + Σ w·x),   linear = bias + Σ w·x,   output = sigmoid(2·(bias + Σ w·x))
//
// A term that names an output, a later node or its own node reads the last step's value.
package netlist

import (
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/dense"
)

// Netlist is a network in the making. Its inputs have the IDs from 0.
type Netlist struct {
	// Spans, if set, has one for each output.
	Spans []Span

	inputs, outputs int
	nodes           []node
}

// Terms holds the weights of a node's links, by the IDs of their sources.
type Terms map[int]float64

type node struct {
	linear bool
	bias   float64
	terms  Terms
	// A node of a dense layer has no terms, but a weight for each of some sources, which are in order.
	sources []int
	weights []float32
}

// links yields the sources and weights of the node's links, in order.
func (n node) links(yield func(from int, weight float64) bool) {
	for i, from := range n.sources {
		if n.weights[i] != 0 && !yield(from, float64(n.weights[i])) {
			return
		}
	}
	for _, from := range slices.Sorted(maps.Keys(n.terms)) {
		if n.terms[from] != 0 && !yield(from, n.terms[from]) {
			return
		}
	}
}

// New returns a network without links, whose outputs stay in the middle of their range.
func New(inputs, outputs int) *Netlist {
	return &Netlist{inputs: inputs, outputs: outputs, nodes: make([]node, outputs)}
}

// Output returns the ID of an output.
func (n *Netlist) Output(i int) int { return n.inputs + i }

// Next returns the ID of the next node to be added.
func (n *Netlist) Next() int { return n.inputs + len(n.nodes) }

// Rectified adds a node that stays above 0, and returns its ID.
func (n *Netlist) Rectified(bias float64, terms Terms) int {
	return n.add(node{bias: bias, terms: terms})
}

// Linear adds a node that may go below 0, and returns its ID.
func (n *Netlist) Linear(bias float64, terms Terms) int {
	return n.add(node{linear: true, bias: bias, terms: terms})
}

func (n *Netlist) add(added node) int {
	n.nodes = append(n.nodes, added)
	return n.Next() - 1
}

// SetOutput gives an output its sum.
func (n *Netlist) SetOutput(i int, bias float64, terms Terms) {
	n.nodes[i] = node{bias: bias, terms: terms}
}

// Layers adds a dense network that reads some nodes, which are in order, and sets as many outputs as both have.
func (n *Netlist) Layers(shape dense.Shape, weights dense.Vector, sources []int) {
	for l := range shape.Layers() {
		byUnit, units := shape.Layer(weights, l).Transposed(), []int{}
		for j := range byUnit.Rows {
			unit := node{bias: float64(byUnit.Row(j)[len(sources)]), sources: sources, weights: byUnit.Row(j)}
			if l < shape.Layers()-1 {
				units = append(units, n.add(unit))
			} else if j < n.outputs {
				n.setWithinSpan(j, unit)
			}
		}
		sources = units
	}
}

// needed returns, in order, the outputs and the nodes that they depend on.
func (n *Netlist) needed() []int {
	found, pending := make([]bool, len(n.nodes)), []int{}
	for i := range n.outputs {
		found[i], pending = true, append(pending, i)
	}
	for next := 0; next < len(pending); next++ {
		for from := range n.nodes[pending[next]].links {
			if i := from - n.inputs; i >= 0 && !found[i] {
				found[i], pending = true, append(pending, i)
			}
		}
	}
	slices.Sort(pending)
	return pending
}

// Genome returns the network without the links of weight 0 and the nodes that no output needs.
func (n *Netlist) Genome(scaling *genome.Scaling) *genome.Genome {
	needed, ids := n.needed(), make([]int32, n.Next())
	for i := range n.inputs {
		ids[i] = int32(i)
	}
	links := 0
	for place, i := range needed {
		ids[n.inputs+i], links = int32(n.inputs+place), links+len(n.nodes[i].sources)+len(n.nodes[i].terms)
	}
	shape := &genome.Shape{Wiring: genome.Rectified, Inputs: n.inputs, Outputs: n.outputs, Links: slices.Grow([]genome.Link(nil), links)}
	values := make([]float64, len(needed), len(needed)+links)
	for place, i := range needed {
		node, id := n.nodes[i], ids[n.inputs+i]
		shape.Nodes, values[place] = append(shape.Nodes, genome.Node{ID: id, Linear: node.linear}), node.bias
		for from, weight := range node.links {
			shape.Links, values = append(shape.Links, genome.Link{From: ids[from], To: id}), append(values, weight)
		}
	}
	return &genome.Genome{Shape: shape, Values: values, Scaling: scaling}
}
