package network

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// oneByOne follows the words of genome.Rectified, with no plan. values is by node ID.
func oneByOne(g *genome.Genome, values map[int32]float64, observation []float64) (outputs []float64) {
	shape := g.Shape
	for i, x := range observation {
		if s := g.Scaling; s != nil {
			if x = (x - s.Shift[i]) * s.Scale[i]; s.Clip > 0 && math.Abs(x) > s.Clip {
				x = math.Copysign(s.Clip, x)
			}
		}
		values[int32(i)] = x
	}
	sum := func(i int) float64 {
		total := g.Biases()[i]
		for j, link := range shape.Links {
			if link.To == shape.Nodes[i].ID && !link.Disabled {
				total += g.Weights()[j] * values[link.From]
			}
		}
		return total
	}
	for i := shape.Outputs; i < len(shape.Nodes); i++ {
		x := sum(i)
		if !shape.Nodes[i].Linear {
			x = max(0, x)
		}
		values[shape.Nodes[i].ID] = x
	}
	for i := range shape.Outputs {
		outputs = append(outputs, (math.Tanh(sum(i))+1)/2)
	}
	for i, y := range outputs {
		values[shape.Nodes[i].ID] = y
	}
	return outputs
}

func TestRectifiedNodesUpdateInOrder(t *testing.T) {
	for seed := range 200 {
		g, random := genometest.Random(rng.Key(seed), genome.Rectified, 3, 2), rng.Key(seed).Stream()
		if err := g.Validate(); err != nil {
			t.Fatal(err)
		}
		n, values := New(g), map[int32]float64{}
		for step := range 8 {
			observation := []float64{random.Normal(), random.Normal(), 3 * random.Normal()}
			if got, want := n.Step(observation), oneByOne(g, values, observation); !near(got, want, 1e-12) {
				t.Fatalf("seed %d, step %d: got %v, want %v", seed, step, got, want)
			}
		}
	}
}

func TestTiledHasTheBitsOfANetwork(t *testing.T) {
	dense := genometest.Layered(1, 5, 34, 70, 33)
	reweighted, pruned, random := *dense, dense.Edit(), rng.Key(2).Stream()
	reweighted.Values = genometest.Layered(2, 5, 34, 70, 33).Values
	for i := range slices.Backward(pruned.Links) {
		if random.Chance(0.9) {
			pruned.RemoveLink(i)
		}
	}
	genomes := []*genome.Genome{dense, &reweighted, pruned.Genome(), genometest.Layered(3, 5, 1), dense}
	for _, backend := range lanes.Available() {
		restore, err := lanes.Use(backend)
		if err != nil {
			t.Fatal(err)
		}
		var tiled Tiled
		for i, g := range genomes {
			tiled.Load(g)
			n := New(g)
			for step := range 5 {
				observation := []float64{random.Normal(), random.Normal(), random.Normal(), 0, 100}
				if got, want := tiled.Step(observation), n.Step(observation); !slices.Equal(got, want) {
					t.Errorf("%s, genome %d, step %d: got %v, want %v", backend, i, step, got, want)
				}
			}
		}
		restore()
	}
}

func TestAGrowingLoopStaysFinite(t *testing.T) {
	d := genome.Draft{Shape: genome.Shape{Wiring: genome.Rectified, Inputs: 1, Outputs: 1}}
	d.AddNode(genome.Node{ID: 1}, 0)
	for id, bias := range []float64{1, -1} {
		node := int32(2 + id)
		d.AddNode(genome.Node{ID: node, Linear: true}, bias)
		d.AddLink(genome.Link{From: node, To: node}, 1e30)
		d.AddLink(genome.Link{From: node, To: 1}, 1)
	}
	g := d.Genome()
	var tiled Tiled
	tiled.Load(g)
	n := New(g)
	for range 20 {
		n.Step([]float64{0})
		tiled.Step([]float64{0})
	}
	if want := []float64{0, 0.5, Limit, -Limit}; !slices.Equal(n.State, want) || !slices.Equal(tiled.State(), want) {
		t.Errorf("the states are %v and %v, want %v", n.State, tiled.State(), want)
	}
}

func BenchmarkTiled(b *testing.B) {
	for _, layers := range [][]int{{64, 64}, {128, 128}, {256, 256}} {
		genomes := []*genome.Genome{genometest.Layered(1, 17, 12, layers...), genometest.Layered(2, 17, 12, layers...)}
		var tiled Tiled
		tiled.Load(genomes[0])
		observation := make([]float64, 17)
		for name, run := range map[string]func(int){
			"step":       func(int) { tiled.Step(observation) },
			"same shape": func(int) { tiled.Load(genomes[0]) },
			"new shape":  func(i int) { tiled.Load(genomes[i%2]) },
		} {
			b.Run(fmt.Sprintf("links=%d/%s", len(genomes[0].Shape.Links), name), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					run(i)
				}
			})
		}
	}
}
