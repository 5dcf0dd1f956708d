package network

import (
	"errors"
	"fmt"
	"math"

	"github.com/evolane/evolane/algorithms/genome"
)

// Limit bounds the numbers that a network is made of and given. Within it no
// input overflows, so no node can become NaN.
const Limit = 1e100

// InRange reports whether x is within ±[Limit], which NaN is not.
func InRange(x float64) bool { return math.Abs(x) <= Limit }

// Check says why a genome from outside cannot be run, if it cannot.
func Check(g *genome.Genome) error {
	shape := g.Shape
	if err := checkNodes(shape); err != nil {
		return err
	}
	if err := checkLinks(shape); err != nil {
		return err
	}
	if shape.Wiring == genome.FeedForward {
		if _, acyclic := layer(shape, connect(shape)); !acyclic {
			return errors.New("the links of a feed-forward network form a cycle")
		}
	}
	if want := len(shape.Nodes) + len(shape.Links); len(g.Values) != want {
		return fmt.Errorf("there are %d biases and weights for %d nodes and links", len(g.Values), want)
	}
	numbers := [][]float64{g.Values}
	if s := g.Scaling; s != nil {
		if len(s.Shift) != shape.Inputs || len(s.Scale) != shape.Inputs {
			return fmt.Errorf("the scaling has %d shifts and %d scales for %d inputs", len(s.Shift), len(s.Scale), shape.Inputs)
		}
		numbers = append(numbers, s.Shift, s.Scale)
	}
	for _, list := range numbers {
		for _, x := range list {
			if !InRange(x) {
				return fmt.Errorf("the number %g is not within ±%g", x, Limit)
			}
		}
	}
	return nil
}

func checkNodes(shape *genome.Shape) error {
	if shape.Inputs < 1 || shape.Outputs < 1 {
		return fmt.Errorf("a network needs inputs and outputs, and this has %d and %d", shape.Inputs, shape.Outputs)
	}
	for i, node := range shape.Nodes {
		switch {
		case int(node.ID) < shape.Inputs:
			return fmt.Errorf("node %d is listed, but IDs below %d are inputs", node.ID, shape.Inputs)
		case i > 0 && node.ID <= shape.Nodes[i-1].ID:
			return fmt.Errorf("node %d is listed twice or out of order", node.ID)
		case i < shape.Outputs && int(node.ID) != shape.Inputs+i:
			return fmt.Errorf("output node %d is missing", shape.Inputs+i)
		}
	}
	if len(shape.Nodes) < shape.Outputs {
		return fmt.Errorf("output node %d is missing", shape.Inputs+len(shape.Nodes))
	}
	return nil
}

func checkLinks(shape *genome.Shape) error {
	previous := genome.Link{To: -1}
	for _, link := range shape.Links {
		_, fromExists := slotOf(shape, link.From)
		_, toExists := slotOf(shape, link.To)
		switch {
		case !fromExists || !toExists:
			return fmt.Errorf("link %d→%d names a node that does not exist", link.From, link.To)
		case int(link.To) < shape.Inputs:
			return fmt.Errorf("link %d→%d ends at an input", link.From, link.To)
		case link.To < previous.To || link.To == previous.To && link.From <= previous.From:
			return fmt.Errorf("link %d→%d is listed twice or out of order", link.From, link.To)
		}
		previous = link
	}
	return nil
}
