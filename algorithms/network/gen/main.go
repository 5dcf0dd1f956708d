// Command gen writes the kernels of package network.
package main

import (
	"log"

	"github.com/evolane/evolane/internal/lanes"
	"github.com/evolane/evolane/internal/lanes/emit"
)

func main() {
	if err := emit.Kernels("network", "union", lanes.Record("stepUnion", stepUnion)); err != nil {
		log.Fatal(err)
	}
	if err := emit.Kernels("network", "plastic", lanes.Record("backpropagate", backpropagate)); err != nil {
		log.Fatal(err)
	}
}

// stepUnion runs the tables that union.tabulate describes.
func stepUnion(k *lanes.Kernel) {
	outputs, observations, stride := k.Array("outputs"), k.Array("observations"), k.Int("stride")
	state, sums, weights, constants := k.Array("state"), k.Array("sums"), k.Array("weights"), k.Array("constants")
	stages, nodes, links := k.Table("stages"), k.Table("nodes"), k.Table("links")
	inputs, stageCount := k.Int("inputs"), k.Int("stageCount")
	zero := lanes.Index(0)

	k.For(zero, inputs, 1, func(i lanes.Int) {
		at := i.Times(2 * lanes.Width)
		shift, scale := constants.Load(at.Plus(lanes.Width)), constants.Load(at.Plus(2*lanes.Width))
		state.Store(i.Plus(1).Times(lanes.Width), observations.Load(i.Mul(stride)).Sub(shift).Mul(scale))
	})
	sumOf := func(node lanes.Int) lanes.Value {
		sum := k.Var(lanes.Const(0))
		k.For(nodes.At(node), nodes.At(node.Plus(2)), 2, func(link lanes.Int) {
			sum.Set(lanes.FMA(weights.Load(links.At(link)), state.Load(links.At(link.Plus(1))), sum.Get()))
		})
		return sum.Get()
	}
	k.For(zero, stageCount, 1, func(stage lanes.Int) {
		k.For(stages.At(stage), stages.At(stage.Plus(1)), 2, func(node lanes.Int) {
			sums.Store(nodes.At(node.Plus(1)), sumOf(node).Mul(constants.Load(zero)))
		})
		k.For(stages.At(stage), stages.At(stage.Plus(1)), 2, func(node lanes.Int) {
			row := nodes.At(node.Plus(1))
			state.Store(row, lanes.Sigmoid(sums.Load(row)))
		})
	})
	k.For(stages.At(stageCount), stages.At(stageCount.Plus(1)), 2, func(node lanes.Int) {
		outputs.Store(nodes.At(node.Plus(1)).Mul(stride), sumOf(node))
	})
}
