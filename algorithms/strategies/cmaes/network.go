package cmaes

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
)

// layered returns a shape in which hidden nodes, if there are any, stand between all inputs and all outputs.
func layered(inputs, hidden, outputs int) *genome.Shape {
	shape := genome.Dense(genome.FeedForward, inputs, outputs)
	if hidden == 0 {
		return shape
	}
	shape.Links = nil
	first := int32(inputs + outputs)
	for _, output := range shape.Nodes {
		for h := range int32(hidden) {
			shape.Links = append(shape.Links, genome.Link{From: first + h, To: output.ID})
		}
	}
	for h := range int32(hidden) {
		shape.Nodes = append(shape.Nodes, genome.Node{ID: first + h})
		for input := range int32(inputs) {
			shape.Links = append(shape.Links, genome.Link{From: input, To: first + h})
		}
	}
	return shape
}

// tanhNetwork returns the genome that acts as a network of tanh nodes with the biases and
// weights x, each weight divided by the root of its node's number of links. A genome's own
// nodes run from 0 to 1, so in its values every weight would also shift a bias.
func tanhNetwork(shape *genome.Shape, x []float64) *genome.Genome {
	// sigmoid(5u) is (tanh(2.5u) + 1)/2.
	const gain = 2.5
	g := &genome.Genome{Shape: shape, Values: slices.Clone(x)}
	scale(g.Values, 1/gain)
	biases, weights := g.Biases(), g.Weights()
	for i, link := range shape.Links {
		if int(link.From) < shape.Inputs {
			weights[i] /= math.Sqrt(float64(shape.Inputs))
			continue
		}
		weights[i] /= math.Sqrt(float64(len(shape.Nodes) - shape.Outputs))
		biases[int(link.To)-shape.Inputs] -= weights[i]
		weights[i] *= 2
	}
	return g
}
