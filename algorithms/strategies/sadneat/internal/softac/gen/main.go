// Command gen writes the kernels of package softac. In each, a lane is one sample of a batch.
package main

import (
	"log"
	"math"

	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/emit"
)

// A critic's atoms lie evenly from −reach to reach. Package softac has the same numbers.
const (
	atoms   = 48
	reach   = 5.0
	spacing = 2 * reach / (atoms - 1)
)

func main() {
	err := emit.Kernels("softac", "kernel",
		lanes.Record32("sample", sample),
		lanes.Record32("sampleBack", sampleBack),
		lanes.Record32("squash", squash),
		lanes.Record32("softmax", softmax),
		lanes.Record32("expect", expect),
		lanes.Record32("expectBack", expectBack),
		lanes.Record32("project", project),
		lanes.Record32("subtract", subtract))
	if err != nil {
		log.Fatal(err)
	}
}

var (
	zero = lanes.Index(0)
	one  = lanes.Const(1)
)

func atom(i int) lanes.Value { return lanes.Const(float64(float64(i)*spacing) - reach) }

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

// softmax turns some rows of logits into probabilities. None is small enough to make subnormal products.
func softmax(k *lanes.Kernel) {
	x, rows, stride := k.Array("x"), k.Int("rows"), k.Int("stride")
	each := func(body func(at lanes.Int)) { k.For(zero, rows, 1, func(i lanes.Int) { body(i.Mul(stride)) }) }
	largest, sum := k.Var(x.Load(zero)), k.Var(lanes.Const(0))
	each(func(at lanes.Int) { largest.Set(largest.Get().Max(x.Load(at))) })
	each(func(at lanes.Int) {
		e := lanes.Exp32(lanes.Const(-30).Max(x.Load(at).Sub(largest.Get())))
		x.Store(at, e)
		sum.Set(sum.Get().Add(e))
	})
	share := one.Div(sum.Get())
	each(func(at lanes.Int) { x.Store(at, x.Load(at).Mul(share)) })
}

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

func subtract(k *lanes.Kernel) {
	k.Array("difference").Store(zero, k.Array("a").Load(zero).Sub(k.Array("b").Load(zero)))
}
