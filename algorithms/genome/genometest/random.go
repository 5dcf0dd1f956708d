// Package genometest makes random genomes for tests of the code that runs them.
package genometest

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/exact/rng"
)

// Wirings lists every wiring.
var Wirings = []genome.Wiring{genome.Operons, genome.FeedForward, genome.Recurrent, genome.Rectified}

// Random returns a genome with any links that its wiring can run. Some have
// disabled links, nodes without inputs, or a scaling.
func Random(key rng.Key, wiring genome.Wiring, inputs, outputs int) *genome.Genome {
	random := key.Stream()
	shape := &genome.Shape{Wiring: wiring, Inputs: inputs, Outputs: outputs}
	hidden := random.Float()
	operon := func(id int32) int32 {
		if wiring == genome.Operons && int(id) >= inputs+outputs {
			return 1
		}
		return 0
	}
	var sources []int32
	rank := map[int32]float64{} // A feed-forward link goes to a higher rank.
	for id := range int32(inputs + outputs + 12) {
		if int(id) >= inputs+outputs && !random.Chance(hidden) {
			continue
		}
		sources = append(sources, id)
		if int(id) >= inputs {
			shape.Nodes = append(shape.Nodes, genome.Node{ID: id, Operon: operon(id), Linear: wiring == genome.Rectified && int(id) >= inputs+outputs && random.Chance(0.3)})
			rank[id] = 1 + random.Float()
		}
	}
	for _, node := range shape.Nodes {
		density := random.Uniform(-0.1, 0.9)
		for _, from := range sources {
			if random.Chance(density) && (wiring != genome.FeedForward || rank[from] < rank[node.ID]) {
				shape.Links = append(shape.Links, genome.Link{From: from, To: node.ID, Operon: max(operon(from), node.Operon), Disabled: random.Chance(0.1)})
			}
		}
	}
	uniform := func(n int, low, high float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = random.Uniform(low, high)
		}
		return values
	}
	g := &genome.Genome{Shape: shape, Values: uniform(len(shape.Nodes)+len(shape.Links), -0.5, 0.5), Step: 0.1}
	if random.Chance(0.5) {
		g.Scaling = &genome.Scaling{Shift: uniform(inputs, -1, 1), Scale: uniform(inputs, 0.5, 2)}
		if wiring == genome.Rectified && random.Chance(0.5) {
			g.Scaling.Clip = 1.5
		}
	}
	return g
}

// Layered returns a rectified genome with dense hidden layers of the given sizes.
// The first also reads the outputs, and the inputs are scaled and clipped.
func Layered(key rng.Key, inputs, outputs int, layers ...int) *genome.Genome {
	random := key.Stream()
	d := &genome.Draft{Shape: genome.Shape{Wiring: genome.Rectified, Inputs: inputs, Outputs: outputs}}
	d.Scaling = &genome.Scaling{Shift: make([]float64, inputs), Scale: slices.Repeat([]float64{0.5}, inputs), Clip: 10}
	first, end := 0, inputs+outputs
	addLayer := func(id, size int) {
		for to := id; to < id+size; to++ {
			d.AddNode(genome.Node{ID: int32(to)}, random.Uniform(-0.1, 0.1))
			for from := first; from < end; from++ {
				d.AddLink(genome.Link{From: int32(from), To: int32(to)}, random.Normal()/math.Sqrt(float64(end-first)))
			}
		}
	}
	for _, size := range layers {
		addLayer(end, size)
		first, end = end, end+size
	}
	addLayer(inputs, outputs)
	return d.Genome()
}
