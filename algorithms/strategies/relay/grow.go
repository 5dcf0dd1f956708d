package relay

import (
	"math"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/exact/rng"
)

// Stagnant says whether so many exams without a better champion call for [Search.Grow].
func (s *Search) Stagnant(exams int) bool {
	shape := s.State.Parent.Shape
	return s.Patience > 0 && exams >= s.Patience*(1+len(shape.Nodes)-shape.Outputs)
}

// Grow gives the parent a new operon: a node with random weights from all inputs,
// and weights of 0 to itself and to all outputs. So the parent acts as it did.
func (s *Search) Grow(key rng.Key) {
	d, random := s.State.Parent.Edit(), key.Stream()
	var operon int32
	for _, node := range d.Nodes {
		operon = max(operon, node.Operon+1)
	}
	h := d.SplitID(genome.Link{})
	d.AddNode(genome.Node{ID: h, Operon: operon}, 0)
	d.AddLink(genome.Link{From: h, To: h, Operon: operon}, 0)
	for input := range int32(d.Inputs) {
		d.AddLink(genome.Link{From: input, To: h, Operon: operon}, random.Normal()/slope/math.Sqrt(float64(d.Inputs)))
	}
	for output := range int32(d.Outputs) {
		d.AddLink(genome.Link{From: h, To: int32(d.Inputs) + output, Operon: operon}, 0)
	}
	s.State.Parent = d.Genome()
}
