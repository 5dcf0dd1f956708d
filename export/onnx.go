package export

import (
	"io"
	"slices"

	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// writeONNX writes one step of the controller, for a batch of episodes. The
// state that goes in and comes out is the slots after the inputs.
func writeONNX(w io.Writer, c Controller) error {
	g, plan, graph := c.Genome, network.Compile(c.Genome.Shape), &onnxGraph{}
	nodes := plan.Slots - plan.Inputs

	inputs := graph.input("observation", onnxDouble, plan.Inputs)
	if g.Scaling != nil {
		inputs = graph.op("Mul", graph.op("Sub", inputs, graph.doubles(g.Scaling.Shift...)), graph.doubles(g.Scaling.Scale...))
	}
	// Each stage appends its values to known, and column says where a slot now is.
	known, width := graph.concat(inputs, graph.input("state", onnxDouble, nodes)), plan.Slots
	column := span(0, plan.Slots)
	for _, stage := range plan.Stages {
		sums := onnxSums(graph, known, column, stage, plan.BiasSign, g.Values)
		// Runtimes approximate the operator Sigmoid, which would move the ties of saturated outputs.
		one := graph.doubles(1)
		known = graph.concat(known, graph.op("Div", one, graph.op("Add", one, graph.op("Exp", graph.op("Mul", sums, graph.doubles(-plan.Gain))))))
		for _, node := range stage {
			column[node.Slot] = width
			width++
		}
	}
	state := graph.gather(known, column[plan.Inputs:])
	onnxAction(graph, state, c.Spec.Actions)
	graph.output("next_state", state, onnxDouble, nodes)
	_, err := w.Write(graph.model(c.title()))
	return err
}

// onnxSums multiplies the slots that a stage reads by a dense matrix of its weights.
func onnxSums(graph *onnxGraph, known string, column []int, stage []network.Node, biasSign float64, values []float64) string {
	read := []int{0} // A stage without links still needs a matrix.
	for _, node := range stage {
		for _, link := range node.Links {
			read = append(read, column[link.Source])
		}
	}
	slices.Sort(read)
	read = slices.Compact(read)
	weights, biases := make([]float64, len(read)*len(stage)), make([]float64, len(stage))
	for i, node := range stage {
		biases[i] = biasSign * values[node.Bias]
		for _, link := range node.Links {
			row, _ := slices.BinarySearch(read, column[link.Source])
			weights[row*len(stage)+i] = values[link.Weight]
		}
	}
	return graph.op("Add", graph.op("MatMul", graph.gather(known, read), graph.matrix(weights, len(read), len(stage))), graph.doubles(biases...))
}

func onnxAction(graph *onnxGraph, state string, space envs.ActionSpace) {
	var parts []string
	first, element := len(space.Low), onnxInt64
	if first > 0 {
		widths := make([]float64, first)
		for i := range widths {
			widths[i] = space.High[i] - space.Low[i]
		}
		scaled := graph.op("Mul", graph.gather(state, span(0, first)), graph.doubles(widths...))
		parts, element = append(parts, graph.op("Add", scaled, graph.doubles(space.Low...))), onnxDouble
	}
	if space.Masked {
		legal := graph.cast(graph.input("legal", onnxBool, space.Outputs()), onnxDouble)
		// An illegal output becomes −1, and a legal one keeps its bits.
		state = graph.op("Add", graph.op("Mul", graph.gather(state, span(0, space.Outputs())), legal), graph.op("Sub", legal, graph.doubles(1)))
	}
	for _, choice := range space.Choices {
		best := graph.opWith("axis", 1, "ArgMax", graph.gather(state, span(first, choice.Count)))
		parts = append(parts, graph.cast(graph.op("Add", best, graph.integers(choice.Start)), element))
		first += choice.Count
	}
	graph.output("action", graph.concat(parts...), element, space.Size())
}

func span(first, count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}
