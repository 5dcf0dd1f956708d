package netlist

import (
	"math"

	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/exact"
)

// Straight pieces between knots, evenly spread over sums of ±reach, follow the sigmoid within 3% of a span.
const knots, reach = 13, 3.0

// Span is the part of an output's range, from 0 to 1, that stands for all of it in a dense network.
type Span struct{ Low, High float64 }

// Whole is the span that changes nothing.
var Whole = Span{0, 1}

// Span returns that of an output.
func (n *Netlist) Span(output int) Span {
	if output >= len(n.Spans) {
		return Whole
	}
	return n.Spans[output]
}

// setWithinSpan gives an output the sum at which it is as far through its span as this sum would put it through the whole.
func (n *Netlist) setWithinSpan(output int, unit node) {
	span := n.Span(output)
	if span == Whole {
		n.nodes[output] = unit
		return
	}
	const spacing = 2 * reach / (knots - 1)
	wanted := func(knot int) float64 {
		y := math.FMA(span.High-span.Low, exact.Sigmoid(network.RectifiedGain*math.FMA(spacing, float64(min(knot, knots-1)), -reach)), span.Low)
		return exact.Log(y/(1-y)) / network.RectifiedGain
	}
	unit.linear = true
	sum, pieces, before := n.add(unit), Terms{}, 0.0
	for knot := range knots {
		slope := (wanted(knot+1) - wanted(knot)) / spacing
		pieces[n.Rectified(math.FMA(-spacing, float64(knot), reach), Terms{sum: 1})], before = slope-before, slope
	}
	n.SetOutput(output, wanted(0), pieces)
}
