package chart

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/algorithms/network"
)

func TestALargeNetworkMakesASmallFigure(t *testing.T) {
	for _, layers := range [][]int{nil, {256, 256}} {
		svg, err := Network(genometest.Layered(1, 17, 6, layers...)).SVG()
		if err != nil || len(svg) > 300_000 || bytes.Contains(svg, []byte("NaN")) {
			t.Errorf("the layers %v take %d bytes: %v", layers, len(svg), err)
		}
	}
}

func TestEveryLayerHasLinksAmongTheStrongest(t *testing.T) {
	g := genometest.Layered(1, 3, 6, 128, 128)
	stages := network.Compile(g.Shape).Stages
	strengths := levelled(g, stages)
	for i, weight := range strengths {
		strengths[i] = math.Abs(weight)
	}
	weakestDrawn := slices.Sorted(slices.Values(strengths))[len(strengths)-MostLinks]
	drawn := func(link network.Link) bool { return strengths[int(link.Weight)-len(g.Shape.Nodes)] >= weakestDrawn }
	for i, stage := range stages {
		if !slices.ContainsFunc(stage, func(node network.Node) bool { return slices.ContainsFunc(node.Links, drawn) }) {
			t.Errorf("no link into stage %d is drawn", i)
		}
	}
}
