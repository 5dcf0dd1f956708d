// Command gen writes the kernels of package action. In each, a lane is one sample of a batch.
package main

import (
	"log"
	"math"

	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/emit"
)

func main() {
	err := emit.Kernels("action", "kernel", lanes.Record32("sample", sample), lanes.Record32("sampleBack", sampleBack), lanes.Record32("squash", squash))
	if err != nil {
		log.Fatal(err)
	}
}

var (
	zero = lanes.Index(0)
	one  = lanes.Const(1)
)

// sigmoid2 returns the output of a network's node with a sum.
func sigmoid2(sum lanes.Value) lanes.Value { return one.Div(lanes.Exp32(sum.Scale(-2)).Plus(1)) }

func tanh(u lanes.Value) lanes.Value { return sigmoid2(u).Scale(2).Plus(-1) }

func logDeviation(spread lanes.Value) lanes.Value { return sigmoid2(spread).Scale(7).Plus(-5) }

// sample sets action to tanh(mean + deviation·noise), and adds its log density.
func sample(k *lanes.Kernel) {
	action, logDensity := k.Array("action"), k.Array("logDensity")
	mean, logσ, ε := k.Array("mean").Load(zero), logDeviation(k.Array("spread").Load(zero)), k.Array("noise").Load(zero)
	u := lanes.FMA(lanes.Exp32(logσ), ε, mean)
	action.Store(zero, tanh(u))
	// ln(1 − tanh²u), in a form that keeps its digits where tanh u is near ±1.
	logSlope := lanes.Log32(lanes.Exp32(u.Abs().Scale(-2)).Plus(1)).Add(u.Abs()).Scale(-2).Plus(2 * math.Ln2)
	const logRootTwoPi = 0.9189385332046728
	logDensity.Store(zero, logDensity.Load(zero).Sub(ε.Mul(ε).Scale(0.5).Add(logσ).Plus(logRootTwoPi).Add(logSlope)))
}

// sampleBack takes the gradient of α·logDensity − Q, given that of Q by the action.
func sampleBack(k *lanes.Kernel) {
	byMean, bySpread, byAction := k.Array("byMean"), k.Array("bySpread"), k.Array("byAction").Load(zero)
	a, spread, ε, α := k.Array("action").Load(zero), k.Array("spread").Load(zero), k.Array("noise").Load(zero), k.Float("alpha")
	byU := α.Mul(a).Scale(2).Sub(byAction.Mul(one.Sub(a.Mul(a))))
	byMean.Store(zero, byU)
	y := sigmoid2(spread)
	byLogσ := byU.Mul(lanes.Exp32(logDeviation(spread))).Mul(ε).Sub(α)
	bySpread.Store(zero, byLogσ.Mul(y.Mul(one.Sub(y)).Scale(14)))
}

func squash(k *lanes.Kernel) { k.Array("action").Store(zero, tanh(k.Array("mean").Load(zero))) }
