package genome_test

import (
	"testing"

	"github.com/evolane/evolane/algorithms/genome/genometest"
)

func TestHashCoversLinearNodesAndTheClip(t *testing.T) {
	g := genometest.Layered(1, 2, 1, 2)
	seen := map[[32]byte]bool{g.Hash(): true}
	for i, change := range []func(){
		func() { g.Shape.Nodes[1].Linear = true },
		func() { g.Shape.Nodes[1].Linear, g.Shape.Nodes[2].Linear = false, true },
		func() { g.Scaling.Clip = 5 },
		func() { g.Scaling.Clip = 0 },
	} {
		if change(); seen[g.Hash()] {
			t.Errorf("change %d gives an earlier hash", i)
		}
		seen[g.Hash()] = true
	}
}
