package dense

import (
	"math"
	"slices"
)

// Network is weights with the state of their optimiser.
type Network struct {
	Shape   Shape
	Weights Vector
	// First and Second are the running means of each gradient and of its square.
	First, Second Vector
	// FirstFilled and SecondFilled say how much of those means is no longer their starting 0.
	FirstFilled, SecondFilled float64
}

// NewNetwork returns a network that keeps the weights that it is given.
func NewNetwork(s Shape, weights Vector) Network {
	return Network{Shape: s, Weights: weights, First: s.Zeros(), Second: s.Zeros()}
}

// Clone returns a copy that learns on its own.
func (n Network) Clone() Network {
	n.Weights, n.First, n.Second = slices.Clone(n.Weights), slices.Clone(n.First), slices.Clone(n.Second)
	return n
}

// Step moves the weights against their gradient.
func (n *Network) Step(gradient Vector, rate float64) {
	const keepFirst, keepSecond = 0.9, 0.999
	n.FirstFilled = math.FMA(n.FirstFilled, keepFirst, 1-keepFirst)
	n.SecondFilled = math.FMA(n.SecondFilled, keepSecond, 1-keepSecond)
	rate *= math.Sqrt(n.SecondFilled) / n.FirstFilled
	size := len(n.Weights)
	adam(size, n.Weights, gradient[:size], n.First[:size], n.Second[:size], float32(rate), keepFirst, keepSecond)
}
