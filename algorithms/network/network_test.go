package network

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/exact/rng"
)

type referenceNode struct {
	ID, Operon int32
	Bias       float64
}

type referenceLink struct {
	From, To, Operon int32
	Weight           float64
}

type reference struct {
	Nodes           []referenceNode
	Links           []referenceLink
	Inputs, Outputs [][]float64
}

func (r reference) genome() *genome.Genome {
	g := &genome.Genome{Shape: &genome.Shape{Inputs: len(r.Inputs[0]), Outputs: len(r.Outputs[0])}}
	slices.SortFunc(r.Nodes, func(a, b referenceNode) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(r.Links, func(a, b referenceLink) int { return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.From, b.From)) })
	for _, node := range r.Nodes[g.Shape.Inputs:] {
		g.Shape.Nodes = append(g.Shape.Nodes, genome.Node{ID: node.ID, Operon: node.Operon})
		g.Values = append(g.Values, node.Bias)
	}
	for _, link := range r.Links {
		g.Shape.Links = append(g.Shape.Links, genome.Link{From: link.From, To: link.To, Operon: link.Operon})
		g.Values = append(g.Values, link.Weight)
	}
	return g
}

func near(a, b []float64, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= tolerance })
}

func TestMatchesPyMBEANN(t *testing.T) {
	file, err := os.Open("testdata/mbeann-networks.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows := 0
	for decoder := json.NewDecoder(file); decoder.More(); rows++ {
		var r reference
		if err := decoder.Decode(&r); err != nil {
			t.Fatal(err)
		}
		g := r.genome()
		if err := g.Validate(); err != nil {
			t.Fatal(err)
		}
		n := New(g)
		for step, input := range r.Inputs {
			if got := n.Step(input); !near(got, r.Outputs[step], 1e-13) {
				t.Errorf("network %d, step %d: got %v, want %v", rows, step, got, r.Outputs[step])
			}
		}
	}
	if rows == 0 {
		t.Fatal("no reference rows")
	}
}

// naiveStep follows the papers' words, with no plan.
func naiveStep(g *genome.Genome, values map[int32]float64, observation []float64) (outputs []float64) {
	shape := g.Shape
	for i, x := range observation {
		if g.Scaling != nil {
			x = (x - g.Scaling.Shift[i]) * g.Scaling.Scale[i]
		}
		values[int32(i)] = x
	}
	together := func(first, end int) {
		before := maps.Clone(values)
		for i := first; i < end; i++ {
			sum := 0.0
			for k, link := range shape.Links {
				if link.To == shape.Nodes[i].ID && !link.Disabled {
					sum += g.Weights()[k] * before[link.From]
				}
			}
			z := 5 * (sum + g.Biases()[i])
			if shape.Wiring == genome.Operons {
				z = 4.62974 * (sum - g.Biases()[i])
			}
			values[shape.Nodes[i].ID] = 1 / (1 + math.Exp(-z))
		}
	}
	switch shape.Wiring {
	case genome.Operons:
		together(shape.Outputs, len(shape.Nodes))
		together(0, shape.Outputs)
	case genome.FeedForward: // An acyclic network settles within as many updates as it has nodes.
		for range shape.Nodes {
			together(0, len(shape.Nodes))
		}
	case genome.Recurrent:
		together(0, len(shape.Nodes))
	}
	for _, node := range shape.Nodes[:shape.Outputs] {
		outputs = append(outputs, values[node.ID])
	}
	return outputs
}

func TestMatchesNaiveEvaluator(t *testing.T) {
	for seed := range 300 {
		g := genometest.Random(rng.Key(seed), genometest.Wirings[seed%3], 3, 2)
		if err := g.Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		n, random := New(g), rng.Key(seed).For("observations").Stream()
		for range 2 {
			n.Reset()
			values := map[int32]float64{}
			for step := range 5 {
				observation := []float64{random.Normal(), random.Normal(), random.Normal()}
				if got, want := n.Step(observation), naiveStep(g, values, observation); !near(got, want, 1e-12) {
					t.Fatalf("seed %d, step %d: got %v, want %v", seed, step, got, want)
				}
			}
		}
	}
}

func TestAllInRangeAgreesWithInRange(t *testing.T) {
	for _, x := range []float64{0, 5e-324, 1, Limit, math.Nextafter(Limit, 2*Limit), math.Inf(1), math.NaN()} {
		if AllInRange([]float64{1, x, 1}) != InRange(x) || AllInRange([]float64{-x}) != InRange(x) {
			t.Errorf("they differ at ±%g", x)
		}
	}
}
