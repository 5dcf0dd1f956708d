package network_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

const plasticInputs, plasticOutputs = 5, 3

// acyclicGenomes returns networks that NEAT grew and pruned, and then arbitrary ones.
func acyclicGenomes() (genomes []*genome.Genome) {
	evolver := &neat.Evolver{
		Settings: neat.DefaultSettings(), Inputs: plasticInputs, Outputs: plasticOutputs, Population: 64,
		Mutation: evolve.Mutation{Step: 0.05, InitialSD: 0.3, WeightLimit: 1, WeightRate: 0.5, AddNode: 0.3, AddLink: 0.9},
		Pruning:  neat.Pruning{Threshold: 0.02, Additions: 3},
	}
	evolver.TargetSpecies = 12
	members, random := evolver.First(0, nil), rng.Key(1).Stream()
	for generation := range 40 {
		for i := range members {
			members[i].Fitness, members[i].Number = random.Float(), i+1
		}
		members = evolver.Next(rng.Key(generation), members)
	}
	for _, member := range members {
		genomes = append(genomes, member.Genome)
	}
	for i := range 64 {
		genomes = append(genomes, genometest.Random(rng.Key(i), genome.FeedForward, plasticInputs, plasticOutputs))
	}
	return genomes
}

func randomRows(key rng.Key, n int) []float64 {
	rows, random := make([]float64, n*lanes.Width), key.Stream()
	for i := range rows {
		rows[i] = random.Uniform(-1, 1)
	}
	return rows
}

func laneOf(rows []float64, lane int) (values []float64) {
	for at := lane; at < len(rows); at += lanes.Width {
		values = append(values, rows[at])
	}
	return values
}

func TestAscentMatchesFiniteDifferences(t *testing.T) {
	const h = 1e-6
	p, deepest := network.NewPlastic(plasticInputs, plasticOutputs), 0
	for group := range slices.Chunk(acyclicGenomes(), lanes.Width) {
		key := rng.Key(len(group[0].Values))
		observations, pulls := randomRows(key.At(0), plasticInputs), randomRows(key.At(1), plasticOutputs)
		for lane, g := range group {
			p.Load(lane, g, network.Limit)
		}
		p.Step(observations)
		p.Peek(randomRows(key.At(2), plasticInputs))
		p.Ascend(pulls)
		for lane, g := range group {
			n := network.New(g)
			deepest = max(deepest, len(n.Stages))
			pulled := func(value int, by float64) (sum float64) {
				n.Values = slices.Clone(g.Values)
				n.Values[value] += by
				for k, y := range n.Step(laneOf(observations, lane)) {
					sum += pulls[k*lanes.Width+lane] * y
				}
				return sum
			}
			for i, moved := range p.Unload(lane) {
				if got, want := moved-g.Values[i], (pulled(i, h)-pulled(i, -h))/(2*h); !(math.Abs(got-want) < 1e-7) {
					t.Fatalf("value %d of %d moved by %g, and its finite difference is %g", i, len(g.Values), got, want)
				}
			}
		}
	}
	if deepest < 5 {
		t.Errorf("the deepest network has only %d stages", deepest)
	}
}

func TestPeekIsTheLastOutput(t *testing.T) {
	p, observations := network.NewPlastic(plasticInputs, plasticOutputs), randomRows(1, plasticInputs)
	for group := range slices.Chunk(acyclicGenomes(), lanes.Width) {
		for lane, g := range group {
			p.Load(lane, g, network.Limit)
		}
		p.Step(randomRows(2, plasticInputs))
		for lane, got := range p.Peek(observations) {
			if want := network.New(group[lane]).Step(laneOf(observations, lane))[plasticOutputs-1]; got != want {
				t.Fatalf("peeked %v, and a step gives %v", got, want)
			}
			p.Unload(lane)
		}
	}
}

// Lanes are refilled in turn, and the empty ones observe NaN.
func TestLearnedValuesDependOnNoNeighbourOrBackEnd(t *testing.T) {
	const limit = 0.6
	genomes := acyclicGenomes()
	learn := func(width int) []string {
		p, learned := network.NewPlastic(plasticInputs, plasticOutputs), make([]string, len(genomes))
		for now := range (len(genomes) + 1) * lanes.Width {
			observations := slices.Repeat([]float64{math.NaN()}, plasticInputs*lanes.Width)
			pulls := make([]float64, plasticOutputs*lanes.Width)
			for i, g := range genomes {
				lane, age := i%width, now-i*lanes.Width/width
				if age == lanes.Width {
					values := p.Unload(lane)
					if largest := max(slices.Max(values[:len(g.Shape.Nodes)]), -slices.Min(values[:len(g.Shape.Nodes)])); !(largest <= limit) {
						t.Fatalf("a bias reached %v", largest)
					}
					learned[i] = fmt.Sprint(values)
				}
				if age < 0 || age >= lanes.Width {
					continue
				}
				if age == 0 {
					p.Load(lane, g, limit)
				}
				for k, x := range laneOf(randomRows(rng.Key(i).At(age), plasticInputs), 0) {
					observations[k*lanes.Width+lane], pulls[k%plasticOutputs*lanes.Width+lane] = x, x
				}
			}
			p.Step(observations)
			p.Ascend(pulls)
		}
		return learned
	}
	want := learn(1)
	for _, backend := range lanes.Available() {
		restore, err := lanes.Use(backend)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(learn(lanes.Width), want) {
			t.Errorf("a full vector on %s learns other values than single lanes", backend)
		}
		restore()
	}
}
