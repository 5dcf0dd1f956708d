package network

import "github.com/evolane/evolane/algorithms/genome"

// Bank runs a network in each of its lanes. Value i of a lane is at i*lanes+lane.
type Bank struct {
	networks    []*Network
	observation []float64
	outputs     []float64
}

// NewBank returns a bank with empty lanes, which computes the first outputs of its networks.
func NewBank(lanes, inputs, outputs int) *Bank {
	return &Bank{networks: make([]*Network, lanes), observation: make([]float64, inputs), outputs: make([]float64, outputs*lanes)}
}

// Load puts a genome in a lane, ready for an episode. A nil genome empties the lane.
func (b *Bank) Load(lane int, g *genome.Genome) {
	b.networks[lane] = nil
	if g != nil {
		b.networks[lane] = New(g)
	}
}

// Reset makes a lane forget its episode so far.
func (b *Bank) Reset(lane int) {
	if n := b.networks[lane]; n != nil {
		n.Reset()
	}
}

// Step returns the outputs of all lanes, which the caller may overwrite.
func (b *Bank) Step(observations []float64) []float64 {
	lanes := len(b.networks)
	for lane, n := range b.networks {
		if n == nil {
			continue
		}
		for i := range b.observation {
			b.observation[i] = observations[i*lanes+lane]
		}
		for i, y := range n.Step(b.observation)[:len(b.outputs)/lanes] {
			b.outputs[i*lanes+lane] = y
		}
	}
	return b.outputs
}
