package neat

import (
	"iter"
	"math"

	"github.com/evolane/evolane/algorithms/genome"
)

// distance is (c_d·unmatched + c_w·Σ|Δ|) / the larger gene count, for nodes plus
// the same for links. A link that only one genome disables adds 1 to its |Δ|.
func (s *Settings) distance(a, b *genome.Genome) float64 {
	var nodes, links overlap
	x, y := a.Biases(), b.Biases()
	for i, j := range matchedNodes(a.Shape, b.Shape) {
		nodes.matched++
		nodes.difference += math.Abs(x[i] - y[j])
	}
	v, w := a.Weights(), b.Weights()
	for i, j := range matchedLinks(a.Shape, b.Shape) {
		links.matched++
		links.difference += math.Abs(v[i] - w[j])
		if a.Shape.Links[i].Disabled != b.Shape.Links[j].Disabled {
			links.difference++
		}
	}
	return s.term(nodes, len(x), len(y)) + s.term(links, len(v), len(w))
}

type overlap struct {
	matched    int
	difference float64
}

func (s *Settings) term(o overlap, m, n int) float64 {
	unmatched := float64(m + n - 2*o.matched)
	return (float64(s.Unmatched*unmatched) + float64(s.Difference*o.difference)) / float64(max(1, m, n))
}

// matchedNodes yields the indices in a and in b of each node that both have.
func matchedNodes(a, b *genome.Shape) iter.Seq2[int, int] {
	return matched(len(a.Nodes), len(b.Nodes), func(i, j int) int64 { return int64(a.Nodes[i].ID) - int64(b.Nodes[j].ID) })
}

// matchedLinks yields the indices in a and in b of each link that both have.
func matchedLinks(a, b *genome.Shape) iter.Seq2[int, int] {
	return matched(len(a.Links), len(b.Links), func(i, j int) int64 { return int64(a.Links[i].Key() - b.Links[j].Key()) })
}

// matched merges two sorted lists of m and n genes.
func matched(m, n int, compare func(i, j int) int64) iter.Seq2[int, int] {
	return func(yield func(i, j int) bool) {
		for i, j := 0, 0; i < m && j < n; {
			order := compare(i, j)
			if order == 0 && !yield(i, j) {
				return
			}
			if order <= 0 {
				i++
			}
			if order >= 0 {
				j++
			}
		}
	}
}
