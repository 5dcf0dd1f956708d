package dynamics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
)

const (
	// Leverage is usual up to what one in rareLeverage of the stored steps passes. As much again has the doubt leverageDoubt.
	rareLeverage, leverageDoubt = 100, 0.25
	// A value that leaves its range by this share of that has a doubt of 1.
	outsideShare = 0.05
)

// confines say where the stored steps have been.
type confines struct {
	leverage float32
	ranges   []valueRange
}

// valueRange is that of one of the values of a state and an action.
type valueRange struct {
	value     int
	low, high float32
}

// Confine is for a world that will get no more steps, and must be called before its use. All of its steps are then as likely to
// be drawn. Its doubt is 0 where they have been, and beyond that it rises steeply, however many they are.
func (w *World) Confine() {
	c, t := &confines{}, w.NewTransitions(1, batch)[0]
	state, action := dense.NewMatrix(w.States, batch), dense.NewMatrix(w.Actions, batch)
	var leverages []float32
	for steps := range slices.Chunk(sample(w.steps, linearSteps), batch) {
		for j, s := range steps {
			state.SetColumn(j, s.values[:w.States])
			action.SetColumn(j, s.values[w.States:w.driving()])
		}
		t.Forward(0, state, action)
		leverages = append(leverages, t.Doubt[:len(steps)]...)
	}
	slices.Sort(leverages)
	c.leverage = leverages[len(leverages)-1-len(leverages)/rareLeverage]
	for i := range w.driving() {
		r := valueRange{i, math.MaxFloat32, -math.MaxFloat32}
		for _, s := range w.steps {
			r.low, r.high = min(r.low, s.values[i]), max(r.high, s.values[i])
		}
		if r.low < r.high && (i >= w.States || i < w.Observations && !w.Held[i]) {
			c.ranges = append(c.ranges, r)
		}
	}
	w.confines = c
}

// confine turns the leverage into the doubt of a confined world. Leveraged stays half its gradient.
func (t *Transition) confine(c *confines) {
	for j, leverage := range t.Doubt {
		var slope float32
		if leverage > c.leverage {
			slope = leverageDoubt / c.leverage
		}
		t.Doubt[j] = slope * (leverage - c.leverage)
		for i := range t.leveraged.Rows {
			t.leveraged.Row(i)[j] *= slope
		}
	}
	for _, r := range c.ranges {
		unit, slopes := outsideShare*(r.high-r.low), t.leveraged.Row(r.value)
		for j, x := range t.values[r.value] {
			beyond := (x - min(max(x, r.low), r.high)) / unit
			t.Doubt[j] += float32(beyond * beyond)
			slopes[j] += beyond / unit
		}
	}
}
