package neat

import (
	"math"

	"github.com/evolane/evolane/algorithms/genome"
)

// distance is (c_d·unmatched + c_w·Σ|Δ|) / the larger gene count, for nodes plus
// the same for links. A link that only one genome disables adds 1 to its |Δ|.
func (s *Settings) distance(a, b *genome.Genome) float64 {
	return s.term(nodeOverlap(a, b), len(a.Shape.Nodes), len(b.Shape.Nodes)) + s.term(linkOverlap(a, b), len(a.Shape.Links), len(b.Shape.Links))
}

type overlap struct {
	matched    int
	difference float64
}

func (s *Settings) term(o overlap, m, n int) float64 {
	unmatched := float64(m + n - 2*o.matched)
	return (float64(s.Unmatched*unmatched) + float64(s.Difference*o.difference)) / float64(max(1, m, n))
}

func nodeOverlap(a, b *genome.Genome) (o overlap) {
	x, y, j := a.Biases(), b.Biases(), 0
	for i, node := range a.Shape.Nodes {
		var found bool
		if j, found = seekNode(b.Shape.Nodes, j, node); found {
			o.matched++
			o.difference += math.Abs(x[i] - y[j])
			j++
		}
	}
	return o
}

func linkOverlap(a, b *genome.Genome) (o overlap) {
	x, y, others, j := a.Weights(), b.Weights(), b.Shape.Links, 0
	for i, link := range a.Shape.Links {
		var found bool
		if j, found = seekLink(others, j, link.Key()); found {
			o.matched++
			o.difference += math.Abs(x[i] - y[j])
			if link.Disabled != others[j].Disabled {
				o.difference++
			}
			j++
		}
	}
	return o
}

// seekNode returns the index, from j on, that a node has or would have.
func seekNode(nodes []genome.Node, j int, node genome.Node) (int, bool) {
	for ; j < len(nodes); j++ {
		if id := nodes[j].ID; id >= node.ID {
			return j, id == node.ID
		}
	}
	return j, false
}

// seekLink returns the index, from j on, that a link has or would have.
func seekLink(links []genome.Link, j int, key uint64) (int, bool) {
	for ; j < len(links); j++ {
		if at := links[j].Key(); at >= key {
			return j, at == key
		}
	}
	return j, false
}
