package prune

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/exact/rng"
)

func TestPruningKeepsTheLinksThatMatterAndRegrowthFindsNewOnes(t *testing.T) {
	shape, random := dense.Shape{Sizes: []int{12, 1}}, rng.Key(1).Stream()
	n, pass, x := New(shape, shape.Random(2, 1)), dense.NewPass(shape, 16), dense.NewMatrix(12, 16)
	learn := func(links int, wanted [12]float32) {
		n.Aim(links, 500)
		for range 1390 {
			for i := range x.Data {
				x.Data[i] = float32(random.Normal())
			}
			for j, y := range pass.Forward(n.Weights, x).Row(0) {
				for i, weight := range wanted {
					y -= weight * x.Row(i)[j]
				}
				pass.Slope().Row(0)[j] = y
			}
			n.Step(pass.Back(n.Weights).ByWeights(), 0.05)
		}
		left := links
		for i := range 12 {
			got := shape.Layer(n.Weights, 0).Row(i)[0]
			if got != 0 {
				left--
			}
			if math.Abs(float64(got-wanted[i])) > 0.1 || left < 0 {
				t.Errorf("the link from input %d is %v, want %v, and %d of %d are left", i, got, wanted[i], left, links)
			}
		}
	}
	learn(3, [12]float32{3: 1, 7: -2})
	learn(6, [12]float32{3: 1, 7: -2, 0: 0.5, 11: 1.5})
}
