package genome_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/exact/rng"
)

var genomes = rapid.Custom(func(t *rapid.T) *genome.Genome {
	return genometest.Random(rng.Key(rapid.Uint64().Draw(t, "key")), rapid.SampledFrom(genometest.Wirings).Draw(t, "wiring"), 3, 2)
})

func TestTableGivesBackItsGenomesAndWhatTheyShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(genomes, 1, 6).Draw(t, "genomes")
		sibling := *want[0]
		want = append(want, want[0], &sibling)
		table, indexes := genome.Pack(want)
		got, err := table.Unpack(indexes)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("unpacked other genomes, or failed: %v", err)
		}
		if n := len(got); got[n-2] != got[0] || got[n-1].Shape != got[0].Shape {
			t.Fatal("what was shared is now copied")
		}
		if _, err := table.Unpack([]int{len(want)}); err == nil {
			t.Fatal("an index beyond the table was taken")
		}
	})
}

// sample has the outputs 2 and 3, and a hidden node in each of two operons.
func sample() *genome.Genome {
	dense := genome.Genome{Shape: genome.Dense(genome.Operons, 2, 2), Values: make([]float64, 6), Step: 0.1}
	d := dense.Edit()
	for operon := int32(1); operon <= 2; operon++ {
		d.AddNode(genome.Node{ID: 10 * operon, Operon: operon}, 0.5)
		d.AddLink(genome.Link{From: 0, To: 10 * operon, Operon: operon}, 1)
	}
	d.Scaling = &genome.Scaling{Shift: []float64{0, 0}, Scale: []float64{1, 1}}
	return d.Genome()
}

func TestHashAndValidateSeeEveryPart(t *testing.T) {
	if err := sample().Validate(); err != nil {
		t.Fatal(err)
	}
	for says, spoil := range map[string]func(*genome.Genome){
		"not finite":             func(g *genome.Genome) { g.Values[3] = math.NaN() },
		"do not fit":             func(g *genome.Genome) { g.Values = g.Values[1:] },
		"negative":               func(g *genome.Genome) { g.Step = -1 },
		"finite shift":           func(g *genome.Genome) { g.Scaling.Shift[1] = math.Inf(1) },
		"and scale":              func(g *genome.Genome) { g.Scaling.Scale = nil },
		"is unknown":             func(g *genome.Genome) { g.Shape.Wiring = 9 },
		"cannot be in operon":    func(g *genome.Genome) { g.Shape.Nodes[2].Operon = 0 },
		"starts at no node":      func(g *genome.Genome) { g.Shape.Links[5].From = 7 },
		"joins operons":          func(g *genome.Genome) { g.Shape.Links[5].From = 10 },
		"belongs in operon":      func(g *genome.Genome) { g.Shape.Links[5].Operon = 1 },
		"repeated":               func(g *genome.Genome) { g.Shape.Links[1].From = 0 },
		"form a cycle":           func(g *genome.Genome) { g.Shape.Wiring, g.Shape.Links[5].From = genome.FeedForward, 20 },
		"does not end at an out": func(g *genome.Genome) { g.Shape.Links[0].To = 1 },
	} {
		g := sample()
		spoil(g)
		if err := g.Validate(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error that says %q", err, says)
		}
		if g.Hash() == sample().Hash() {
			t.Errorf("the hash misses the change that is refused as %q", says)
		}
	}
}

func TestEqualSplitsMatchAndRepeatedOnesDoNot(t *testing.T) {
	d, link := sample().Edit(), genome.Link{From: 1, To: 2}
	first := d.SplitID(link)
	if other := genome.Dense(genome.Operons, 2, 2).SplitID(link); other != first {
		t.Errorf("the same split is %d in one genome and %d in another", first, other)
	}
	d.AddNode(genome.Node{ID: first, Operon: 1}, 0)
	if d.SplitID(link) == first {
		t.Error("a second split of a link has the first one's number")
	}
}
