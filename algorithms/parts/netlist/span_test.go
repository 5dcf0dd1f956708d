package netlist

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/parts/dense"
)

func TestAnOutputFollowsItsSigmoidWithinItsSpan(t *testing.T) {
	for _, span := range []Span{Whole, {0, 0.03}, {0.4, 0.6}, {0.5, 1}} {
		n, shape := New(1, 1), dense.Shape{Sizes: []int{1, 1}}
		n.Spans = []Span{span}
		weights := shape.Zeros()
		shape.Layer(weights, 0).Row(0)[0] = 1
		n.Layers(shape, weights, []int{0})
		bank := network.NewBank(1, 1, 1)
		bank.Load(0, n.Genome(nil))
		for x := -9.0; x < 9; x += 0.07 {
			if got, want := (bank.Step([]float64{x})[0]-span.Low)/(span.High-span.Low), 1/(1+math.Exp(-2*x)); math.Abs(got-want) > 0.03 {
				t.Fatalf("at %v it is %v of the way through %v, and not %v", x, got, span, want)
			}
		}
	}
}
