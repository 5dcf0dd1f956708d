package main

import "github.com/evolane/evolane/internal/numeric/lanes"

// column is a lane's column of a matrix.
type column struct {
	k            *lanes.Kernel
	rows, stride lanes.Int
}

func newColumn(k *lanes.Kernel) column { return column{k, k.Int("rows"), k.Int("stride")} }

func (c column) each(body func(at lanes.Int)) {
	c.k.For(zero, c.rows, 1, func(row lanes.Int) { body(row.Mul(c.stride)) })
}

// dot keeps four partial sums, so that no addition waits for the last. The rows come in fours.
func (c column) dot(x, y lanes.Array) lanes.Value {
	var sums [4]lanes.Var
	for i := range sums {
		sums[i] = c.k.Var(lanes.Const(0))
	}
	c.k.For(zero, c.rows, len(sums), func(row lanes.Int) {
		for i, sum := range sums {
			at := row.Plus(i).Mul(c.stride)
			sum.Set(lanes.FMA(x.Load(at), y.Load(at), sum.Get()))
		}
	})
	return sums[0].Get().Add(sums[1].Get()).Add(sums[2].Get().Add(sums[3].Get()))
}

func positive(x lanes.Value) lanes.Mask { return lanes.Const(0).Less(x) }

func rectify(k *lanes.Kernel) {
	h := k.Array("h")
	h.Store(zero, lanes.Const(0).Max(h.Load(zero)))
}

func rectifyBack(k *lanes.Kernel) {
	d, h := k.Array("d"), k.Array("h")
	d.Store(zero, positive(h.Load(zero)).Select(d.Load(zero), lanes.Const(0)))
}

// silu sets h to z·sigmoid(z), and z to the derivative of that. Far below 0 both would be subnormal.
func silu(k *lanes.Kernel) {
	h, z := k.Array("h"), k.Array("z")
	x := lanes.Const(-15).Max(z.Load(zero))
	gate := lanes.Const(1).Div(lanes.Exp32(lanes.Const(-30).Max(x.Neg())).Plus(1))
	value := x.Mul(gate)
	h.Store(zero, value)
	z.Store(zero, lanes.FMA(value, lanes.Const(1).Sub(gate), gate))
}

func siluBack(k *lanes.Kernel) {
	d := k.Array("d")
	d.Store(zero, d.Load(zero).Mul(k.Array("derivative").Load(zero)))
}

// normRectify sets h to max(0, z/rms(z)), and keeps 1/rms(z). Share is 1/rows.
func normRectify(k *lanes.Kernel) {
	h, z, inverse, share := k.Array("h"), k.Array("z"), k.Array("inverse"), k.Float("share")
	c := newColumn(k)
	factor := lanes.Const(1).Div(c.dot(z, z).Mul(share).Plus(1e-6).Sqrt())
	inverse.Store(zero, factor)
	c.each(func(at lanes.Int) { h.Store(at, lanes.Const(0).Max(z.Load(at).Mul(factor))) })
}

// normRectifyBack turns d from the gradient by h into that by z.
func normRectifyBack(k *lanes.Kernel) {
	d, h, z, inverse, share := k.Array("d"), k.Array("h"), k.Array("z"), k.Array("inverse"), k.Float("share")
	c := newColumn(k)
	factor := inverse.Load(zero)
	along := c.dot(d, h).Mul(share).Mul(factor)
	c.each(func(at lanes.Int) {
		z := z.Load(at)
		passed := positive(z).Select(d.Load(at), lanes.Const(0))
		d.Store(at, lanes.FMA(z.Neg(), along, passed).Mul(factor))
	})
}

// adam keeps the moments of an idle weight from becoming subnormal, which is slow on many CPUs.
func adam(k *lanes.Kernel) {
	w, gradient, first, second := k.Array("w"), k.Array("gradient"), k.Array("first"), k.Array("second")
	rate, keepFirst, keepSecond := k.Float("rate"), k.Float("keepFirst"), k.Float("keepSecond")
	g := gradient.Load(zero)
	m := lanes.FMA(first.Load(zero).Sub(g), keepFirst, g)
	m = m.Abs().Less(lanes.Const(1e-20)).Select(lanes.Const(0), m)
	square := lanes.FMA(g, g, lanes.Const(1e-20))
	v := lanes.FMA(second.Load(zero).Sub(square), keepSecond, square)
	first.Store(zero, m)
	second.Store(zero, v)
	w.Store(zero, lanes.FMA(rate.Neg(), m.Div(v.Sqrt().Plus(1e-8)), w.Load(zero)))
}

func blend(k *lanes.Kernel) {
	to, from, share := k.Array("to"), k.Array("from"), k.Float("share")
	to.Store(zero, lanes.FMA(from.Load(zero).Sub(to.Load(zero)), share, to.Load(zero)))
}

func scale(k *lanes.Kernel) {
	w, factor := k.Array("w"), k.Float("factor")
	w.Store(zero, w.Load(zero).Mul(factor))
}

func mask(k *lanes.Kernel) {
	w, kept := k.Array("w"), k.Array("kept")
	w.Store(zero, positive(kept.Load(zero)).Select(w.Load(zero), lanes.Const(0)))
}

// softmax turns some rows of logits into probabilities.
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
	share := lanes.Const(1).Div(sum.Get())
	each(func(at lanes.Int) { x.Store(at, x.Load(at).Mul(share)) })
}

func subtract(k *lanes.Kernel) {
	k.Array("difference").Store(zero, k.Array("a").Load(zero).Sub(k.Array("b").Load(zero)))
}

func add(k *lanes.Kernel) {
	sum := k.Array("sum")
	sum.Store(zero, sum.Load(zero).Add(k.Array("x").Load(zero)))
}

func clip(k *lanes.Kernel) {
	values, low, high := k.Array("values"), k.Float("low"), k.Float("high")
	x := values.Load(zero)
	values.Store(zero, low.Less(x).Select(x.Less(high).Select(x, high), low))
}

func scaleColumns(k *lanes.Kernel) {
	x, factor := k.Array("x"), k.Array("factors").Load(zero)
	newColumn(k).each(func(at lanes.Int) { x.Store(at, x.Load(at).Mul(factor)) })
}

func columnDots(k *lanes.Kernel) {
	dots, a, b := k.Array("dots"), k.Array("a"), k.Array("b")
	sum := k.Var(lanes.Const(0))
	newColumn(k).each(func(at lanes.Int) { sum.Set(lanes.FMA(a.Load(at), b.Load(at), sum.Get())) })
	dots.Store(zero, sum.Get())
}

func copyColumns(k *lanes.Kernel) {
	to, from, rows, toStride, fromStride := k.Array("to"), k.Array("from"), k.Int("rows"), k.Int("toStride"), k.Int("fromStride")
	k.For(zero, rows, 1, func(row lanes.Int) { to.Store(row.Mul(toStride), from.Load(row.Mul(fromStride))) })
}
