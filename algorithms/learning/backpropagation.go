package learning

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/network"
)

// backpropagate adds Σ pull[k]·∂output[k]/∂value to each of an acyclic network's
// values, at the state of its last step. It takes pull with an entry for each
// slot, of which only the outputs' are set, and leaves it cleared.
func backpropagate(n *network.Network, pull []float64) {
	state, values := n.State, n.Values
	for _, stage := range slices.Backward(n.Stages) {
		for _, node := range stage {
			if pull[node.Slot] == 0 {
				continue
			}
			y := state[node.Slot]
			onSum := pull[node.Slot] * n.Gain * y * (1 - y)
			values[node.Bias] = math.FMA(onSum, n.BiasSign, values[node.Bias])
			for _, link := range node.Links {
				w := values[link.Weight]
				pull[link.Source] = math.FMA(onSum, w, pull[link.Source])
				values[link.Weight] = math.FMA(onSum, state[link.Source], w)
			}
		}
	}
	clear(pull)
}
