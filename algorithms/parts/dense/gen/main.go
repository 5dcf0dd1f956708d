// Command gen writes the kernels of package dense.
package main

import (
	"fmt"
	"log"

	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/emit"
	"github.com/evolane/evolane/internal/numeric/lanes/ir"
)

func main() {
	programs := []*ir.Program{
		lanes.Record32("rectify", rectify),
		lanes.Record32("rectifyBack", rectifyBack),
		lanes.Record32("normRectify", normRectify),
		lanes.Record32("normRectifyBack", normRectifyBack),
		lanes.Record32("adam", adam),
		lanes.Record32("blend", blend),
		lanes.Record32("scale", scale),
		lanes.Record32("mask", mask),
		lanes.Record32("softmax", softmax),
		lanes.Record32("subtract", subtract),
		lanes.Record32("silu", silu),
		lanes.Record32("siluBack", siluBack),
		lanes.Record32("add", add),
		lanes.Record32("clip", clip),
		lanes.Record32("scaleColumns", scaleColumns),
		lanes.Record32("columnDots", columnDots),
		lanes.Record32("copyColumns", copyColumns),
	}
	for _, rows := range []int{1, 4} {
		for vectors := 1; vectors <= 4; vectors++ {
			programs = append(programs, lanes.Record32(fmt.Sprintf("tile%dx%d", rows, vectors), tile(rows, vectors)))
		}
	}
	if err := emit.Kernels("dense", "kernel", programs...); err != nil {
		log.Fatal(err)
	}
}

var zero = lanes.Index(0)

// tile returns the kernel that sets c[i][j] to the sum over p of a[i][p]·b[p][j], in
// order of p, for a strip of columns and a few rows at a time.
func tile(rows, vectors int) func(*lanes.Kernel) {
	return func(k *lanes.Kernel) {
		c, a, b := k.Array("c"), k.Array("a"), k.Array("b")
		height, depth := k.Int("height"), k.Int("depth")
		cStride, aStride, aStep, bStride := k.Int("cStride"), k.Int("aStride"), k.Int("aStep"), k.Int("bStride")
		k.For(zero, height, rows, func(top lanes.Int) {
			factors, sums := make([]lanes.Array, rows), make([][]lanes.Var, rows)
			for i := range rows {
				factors[i] = a.From(top.Plus(i).Mul(aStride))
				for range vectors {
					sums[i] = append(sums[i], k.Var(lanes.Const(0)))
				}
			}
			k.For(zero, depth, 1, func(p lanes.Int) {
				y := make([]lanes.Value, vectors)
				for v := range y {
					y[v] = b.Load(p.Mul(bStride).Plus(v * lanes.Width32))
				}
				for i := range rows {
					x := factors[i].Broadcast(p.Mul(aStep))
					for v, sum := range sums[i] {
						sum.Set(lanes.FMA(x, y[v], sum.Get()))
					}
				}
			})
			for i := range rows {
				for v, sum := range sums[i] {
					c.Store(top.Plus(i).Mul(cStride).Plus(v*lanes.Width32), sum.Get())
				}
			}
		})
	}
}
