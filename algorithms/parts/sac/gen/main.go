// Command gen writes the kernels of package sac. In each, a lane is one sample of a batch.
package main

import (
	"log"

	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/emit"
)

// A critic's atoms lie evenly from −reach to reach. Package sac has the same numbers.
const (
	atoms   = 48
	reach   = 5.0
	spacing = 2 * reach / (atoms - 1)
)

func main() {
	err := emit.Kernels("sac", "kernel",
		lanes.Record32("expect", expect),
		lanes.Record32("expectBack", expectBack),
		lanes.Record32("project", project))
	if err != nil {
		log.Fatal(err)
	}
}

var (
	zero = lanes.Index(0)
	one  = lanes.Const(1)
)

func atom(i int) lanes.Value { return lanes.Const(float64(float64(i)*spacing) - reach) }

// expect sets q to the mean of a distribution over the atoms.
func expect(k *lanes.Kernel) {
	q, p, stride := k.Array("q"), k.Array("p"), k.Int("stride")
	var sum lanes.Value
	for i := range atoms {
		sum = lanes.FMA(p.Load(stride.Times(i)), atom(i), sum)
	}
	q.Store(zero, sum)
}

// expectBack takes the gradient of weight·q by the logits of p.
func expectBack(k *lanes.Kernel) {
	slope, p, q, weight, stride := k.Array("slope"), k.Array("p"), k.Array("q").Load(zero), k.Array("weight").Load(zero), k.Int("stride")
	for i := range atoms {
		at := stride.Times(i)
		slope.Store(at, p.Load(at).Mul(atom(i).Sub(q)).Mul(weight))
	}
}

// project sets target to the distribution of reward + discount·z, where z follows
// share·p0 + (1 − share)·p1. Mass between two atoms goes to both, by its nearness.
func project(k *lanes.Kernel) {
	target, p0, p1, share := k.Array("target"), k.Array("p0"), k.Array("p1"), k.Array("share").Load(zero)
	reward, discount, stride := k.Array("reward").Load(zero), k.Array("discount").Load(zero), k.Int("stride")
	// Places count atoms from the lowest, which the lowest one moves to start.
	start := lanes.FMA(discount, atom(0), reward).Plus(reach).Scale(1 / spacing)
	const together = 8
	for first := 0; first < atoms; first += together {
		var sums [together]lanes.Var
		for i := range sums {
			sums[i] = k.Var(lanes.Const(0))
		}
		moved := k.Var(start)
		k.For(zero, lanes.Index(atoms), 1, func(j lanes.Int) {
			other := p1.Load(j.Mul(stride))
			mass, place := lanes.FMA(share, p0.Load(j.Mul(stride)).Sub(other), other), moved.Get().Clamp(0, atoms-1)
			for i, sum := range sums {
				nearness := lanes.Const(0).Max(one.Sub(place.Plus(float64(-first - i)).Abs()))
				sum.Set(lanes.FMA(mass, nearness, sum.Get()))
			}
			moved.Set(moved.Get().Add(discount))
		})
		for i, sum := range sums {
			target.Store(stride.Times(first+i), sum.Get())
		}
	}
}
