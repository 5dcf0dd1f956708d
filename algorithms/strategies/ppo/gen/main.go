// Command gen writes the kernel of package ppo, in which a lane is one step of a minibatch.
package main

import (
	"log"

	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/emit"
)

func main() {
	if err := emit.Kernels("ppo", "kernel", lanes.Record32("clipped", clipped)); err != nil {
		log.Fatal(err)
	}
}

var zero = lanes.Index(0)

// clipped sets slope to the gradient of the clipped objective's negative by the means, and
// divergence to that of the new policy from the old. Precision holds 1/σ for each row.
func clipped(k *lanes.Kernel) {
	slope, divergence, means := k.Array("slope"), k.Array("divergence"), k.Array("means")
	old, noise, advantage, precision := k.Array("old"), k.Array("noise"), k.Array("advantage").Load(zero), k.Array("precision")
	rows, stride, oldStride := k.Int("rows"), k.Int("stride"), k.Int("oldStride")
	clip, bound, pull := k.Float("clip"), k.Float("bound"), k.Float("pull")
	each := func(body func(row lanes.Int, μ, moved, ε lanes.Value)) {
		k.For(zero, rows, 1, func(row lanes.Int) {
			μ := means.Load(row.Mul(stride))
			body(row, μ, μ.Sub(old.Load(row.Mul(oldStride))).Mul(precision.Broadcast(row)), noise.Load(row.Mul(oldStride)))
		})
	}

	along, squares := k.Var(lanes.Const(0)), k.Var(lanes.Const(0))
	each(func(_ lanes.Int, _, moved, ε lanes.Value) {
		along.Set(lanes.FMA(moved, ε, along.Get()))
		squares.Set(lanes.FMA(moved, moved, squares.Get()))
	})
	divergence.Store(zero, squares.Get().Scale(0.5))
	ratio := lanes.Exp32(lanes.FMA(squares.Get(), lanes.Const(-0.5), along.Get()).Clamp(-10, 1))
	gain := lanes.Const(0).Less(advantage).Select(ratio.Plus(-1), lanes.Const(1).Sub(ratio))
	weight := gain.Less(clip).Select(advantage.Mul(ratio), lanes.Const(0))
	each(func(row lanes.Int, μ, moved, ε lanes.Value) {
		beyond := μ.Sub(bound.Min(bound.Neg().Max(μ)))
		slope.Store(row.Mul(stride), lanes.FMA(weight.Mul(precision.Broadcast(row)), moved.Sub(ε), beyond.Mul(pull)))
	})
}
