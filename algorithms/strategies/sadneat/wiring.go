package sadneat

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/internal/numeric/dense"
)

// sketch is a rectified network in the making. Nodes update in the order that they are added.
type sketch struct {
	inputs, outputs int
	nodes           []sketchNode
}

type sketchNode struct {
	linear bool
	bias   float64
	terms  []term
}

// term is a link into a node.
type term struct {
	from   int
	weight float64
}

func newSketch(inputs, outputs int) *sketch {
	return &sketch{inputs, outputs, make([]sketchNode, outputs)}
}

// next returns the ID of the next node to be added.
func (s *sketch) next() int { return s.inputs + len(s.nodes) }

func (s *sketch) add(n sketchNode) (id int) {
	s.nodes = append(s.nodes, n)
	return s.next() - 1
}

// addLayers adds a dense network that reads some nodes, and gives as many outputs as both have.
func (s *sketch) addLayers(shape dense.Shape, weights dense.Vector, sources []int) {
	for l := range shape.Layers() {
		w, units := shape.Layer(weights, l), []int{}
		for j := range w.Columns {
			n := sketchNode{bias: float64(w.Row(len(sources))[j])}
			for i, from := range sources {
				n.terms = append(n.terms, term{from, float64(w.Row(i)[j])})
			}
			if l < shape.Layers()-1 {
				units = append(units, s.add(n))
			} else if j < s.outputs {
				s.nodes[j] = n
			}
		}
		sources = units
	}
}

// addInputs returns the nodes that hold a view's inputs, and adds those that keep its traces.
func (s *sketch) addInputs(l experience.Layout, v *experience.View) (sources []int) {
	for i := range l.Observations {
		sources = append(sources, i)
	}
	traces := len(v.Inputs) - l.Observations
	if traces == 0 {
		return sources
	}
	// The last nodes are read before they update: started is 0 at the first step only, and
	// those after it hold the last observation. Each of the first nodes is an observation's
	// change plus the offset, which no change exceeds, and at the first step it is 0.
	const offset = 2 * experience.Clip
	changes := s.next()
	started := changes + l.Observations + traces
	for i := range l.Observations {
		s.add(sketchNode{bias: -offset, terms: []term{{i, 1}, {started, 2 * offset}, {started + 1 + i, -1}}})
	}
	for column := l.Observations; column < len(v.Inputs); column++ {
		t := l.Trace(column)
		_, gain := v.Input(l, column)
		gain *= float64(t.Gain)
		terms := []term{{s.inputs + t.Source, 2 * gain}, {started, -gain}}
		if !t.OfAction {
			_, scale := v.Input(l, t.Source)
			terms = []term{{changes + t.Source, gain / scale}, {started, -offset * gain / scale}}
		}
		sources = append(sources, s.add(sketchNode{linear: true, terms: append(terms, term{s.next(), float64(t.Retention)})}))
	}
	s.add(sketchNode{bias: 1})
	for i := range l.Observations {
		s.add(sketchNode{linear: true, terms: []term{{i, 1}}})
	}
	return sources
}

// memoryLinks returns the most links that [sketch.addInputs] adds for traces.
func memoryLinks(l experience.Layout) int {
	return 4*l.Observations + 3*(l.Inputs()-l.Observations)
}

// needed returns, in order, the outputs and the nodes that they depend on.
func (s *sketch) needed() []int {
	found, pending := make([]bool, len(s.nodes)), []int{}
	for i := range s.outputs {
		found[i], pending = true, append(pending, i)
	}
	for next := 0; next < len(pending); next++ {
		for _, t := range s.nodes[pending[next]].terms {
			if i := t.from - s.inputs; i >= 0 && t.weight != 0 && !found[i] {
				found[i], pending = true, append(pending, i)
			}
		}
	}
	slices.Sort(pending)
	return pending
}

// genome returns the network without the links of weight 0 and the nodes that no output needs.
func (s *sketch) genome(scaling *genome.Scaling) *genome.Genome {
	needed, ids := s.needed(), make([]int32, s.next())
	for i := range s.inputs {
		ids[i] = int32(i)
	}
	for place, i := range needed {
		ids[s.inputs+i] = int32(s.inputs + place)
	}
	shape := &genome.Shape{Wiring: genome.Rectified, Inputs: s.inputs, Outputs: s.outputs}
	var biases, weights []float64
	for _, i := range needed {
		n, id := s.nodes[i], ids[s.inputs+i]
		shape.Nodes, biases = append(shape.Nodes, genome.Node{ID: id, Linear: n.linear}), append(biases, n.bias)
		slices.SortFunc(n.terms, func(a, b term) int { return cmp.Compare(a.from, b.from) })
		for _, t := range n.terms {
			if t.weight != 0 {
				shape.Links, weights = append(shape.Links, genome.Link{From: ids[t.from], To: id}), append(weights, t.weight)
			}
		}
	}
	return &genome.Genome{Shape: shape, Values: append(biases, weights...), Scaling: scaling}
}
