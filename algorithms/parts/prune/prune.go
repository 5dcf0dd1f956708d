// Package prune changes a network's structure while its weights learn, as RigL does (Evci et al., 2020).
//
// Every 50 steps the number of links moves along a cubic toward its goal. With Adam's
// moments m and v, the links that are worth least go, and the gaps that are worth most become links:
//
//	a link is worth |w|·v^¼,   and a gap |m|/v^¼
package prune

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
)

// Network is a dense network in which most weights are held at 0.
type Network struct {
	dense.Network
	// Smooth is the recent mean of Weights, which is free of their jitter.
	Smooth dense.Vector
	// Kept is 1 at the links and biases, and 0 elsewhere.
	Kept dense.Vector
	// Links is the present number of links. It moves to Goal within Left steps, unless that is 0.
	Links, Goal, Left int
	Steps             int
}

// interval is the number of steps between changes of structure.
const interval = 50

// New returns a fully connected network, which keeps the weights that it is given.
func New(shape dense.Shape, weights dense.Vector) *Network {
	n := &Network{Network: dense.NewNetwork(shape, weights), Smooth: slices.Clone(weights), Kept: shape.Zeros()}
	for l := range shape.Layers() {
		kept := shape.Layer(n.Kept, l)
		for i := range kept.Rows {
			for j := range kept.Columns {
				kept.Row(i)[j] = 1
			}
		}
		n.Links += (kept.Rows - 1) * kept.Columns
	}
	return n
}

// Clone returns a copy that learns on its own.
func (n *Network) Clone() *Network {
	child := *n
	child.Network, child.Smooth, child.Kept = n.Network.Clone(), slices.Clone(n.Smooth), slices.Clone(n.Kept)
	return &child
}

// Aim has the network reach a number of links within some steps.
func (n *Network) Aim(links, steps int) { n.Goal, n.Left = max(links, 1), max(steps, interval) }

// Step moves the weights against a gradient, and now and then changes the structure.
func (n *Network) Step(gradient dense.Vector, rate float64) {
	n.Network.Step(gradient, rate)
	n.Weights.Mask(n.Kept)
	n.Smooth.Approach(n.Weights, 0.01)
	if n.Steps++; n.Steps%interval == 0 && n.Goal > 0 && n.Weights.Finite() {
		n.rewire()
	}
}

// place is where a link is or could be, with its worth.
type place struct {
	at    int
	worth float64
}

// rewire takes the number of links one interval along a cubic toward the goal, and swaps a few.
func (n *Network) rewire() {
	left := max(n.Left-interval, 0)
	share := float64(left) / float64(max(n.Left, 1))
	wanted := n.Goal + int(float64(n.Links-n.Goal)*share*share*share)
	n.Left = left

	links, gaps := n.places()
	swapped := 0
	if n.Steps%(interval*4) == 0 {
		swapped = int(math.Ceil(float64(wanted) * 0.02))
	}
	grown := min(len(gaps), max(swapped, wanted-len(links)))
	kept := min(len(links), wanted-grown)
	if kept < len(links) {
		for _, p := range worthiestFirst(links)[kept:] {
			n.Kept[p.at], n.Weights[p.at], n.Smooth[p.at] = 0, 0, 0
		}
	}
	if grown > 0 {
		for _, p := range worthiestFirst(gaps)[:grown] {
			n.Kept[p.at] = 1
		}
	}
	n.Links = kept + grown
}

func worthiestFirst(places []place) []place {
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.at-b.at) })
	return places
}

// places returns the links, worth what their loss would cost, and the gaps, worth what a link would gain.
func (n *Network) places() (links, gaps []place) {
	offset := 0
	for l := range n.Shape.Layers() {
		w := n.Shape.Layer(n.Weights, l)
		for i := range w.Rows - 1 {
			for j, weight := range w.Row(i) {
				at := offset + i*w.Stride + j
				noise := math.Sqrt(math.Sqrt(float64(n.Second[at])))
				if n.Kept[at] > 0 {
					links = append(links, place{at, math.Abs(float64(weight)) * noise})
				} else if n.First[at] != 0 {
					gaps = append(gaps, place{at, math.Abs(float64(n.First[at])) / noise})
				}
			}
		}
		offset += len(w.Data)
	}
	return links, gaps
}
