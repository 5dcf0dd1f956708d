package dynamics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// assemble makes the matrices of a step, and finds each stored step's miss.
func (w *World) assemble() {
	n, driving := w.Observations, w.driving()
	w.observe, w.leverage = dense.NewMatrix(n, 2*n+driving+1), dense.NewMatrix(driving+1, driving+1)
	for i, weights := range w.Linear {
		row := w.observe.Row(i)
		copy(row[2*n:], weights)
		row[i], row[n+i], row[2*n+i] = 1, w.Spread[i], weights[i]+1
	}
	for i, row := range w.Leverage {
		copy(w.leverage.Row(i), row)
	}
	w.nonlinear = slices.Max(w.Spread) > 0
	w.assembleMemory()
	w.findRanges()
	w.findMisses()
	w.assembleExcess()
}

// assembleMemory uses that traces are affine in a step's values: what a value of 1 adds gives its column.
func (w *World) assembleMemory() {
	n, driving := w.Observations, w.driving()
	w.remember = dense.NewMatrix(len(w.Memory), driving+1+n)
	constant := w.traces(driving)
	for column := range w.remember.Columns {
		for i, x := range w.traces(column) {
			if column != driving {
				x -= constant[i]
			}
			w.remember.Row(i)[column] = x
		}
	}
	for i, t := range w.Memory {
		if t.Source == memory.Bounded {
			from, to := n+t.Index, n+i
			w.remember.Row(i)[from] = 0
			w.bounded = append(w.bounded, bounded{from, to, t.Offset * float32(w.inputs.Scale[from]), float32(w.inputs.Scale[to] / w.inputs.Scale[from])})
		}
	}
}

// traces returns the next ones if, of a step's scaled values, one is 1 and the others are 0.
func (w *World) traces(one int) []float32 {
	n, driving := w.Observations, w.driving()
	values := make([]float32, driving+1+w.States)
	values[one] = 1
	before, next := values[:driving], values[driving+1:]
	for i, scale := range w.inputs.Scale {
		before[i], next[i] = float32(float64(before[i])/scale+w.inputs.Shift[i]), float32(float64(next[i])/scale+w.inputs.Shift[i])
	}
	w.Memory.Advance(next, before, before[w.States:])
	for i := n; i < w.States; i++ {
		next[i] = float32(float64(next[i]) * w.inputs.Scale[i])
	}
	return next[n:]
}

// findRanges goes beyond each observation's extremes by three times as much as those lie beyond most of its
// values. So one that gathers at a bound, as a cosine or a full tank does, never passes that.
func (w *World) findRanges() {
	w.low, w.high = make([]float32, w.Observations), make([]float32, w.Observations)
	for i, held := range w.Held {
		var values []float32
		for _, s := range w.steps {
			values = append(values, s.values[w.driving()+i])
		}
		slices.Sort(values)
		last, inner := len(values)-1, len(values)/10
		if held {
			inner = 0
		}
		w.low[i], w.high[i] = values[0]-float32(3*(values[inner]-values[0])), values[last]+float32(3*(values[last]-values[last-inner]))
		if held && w.TaskLimits() > 0 {
			beyond := float32(heldReach * (w.high[i] - w.low[i]))
			w.low[i], w.high[i] = w.low[i]-beyond, w.high[i]+beyond
		}
	}
}

func (w *World) findMisses() {
	n, pass := w.Observations, dense.NewPass(w.Ensemble[0].Shape, batch)
	inputs, sums, misses := dense.NewMatrix(w.driving(), batch), dense.NewMatrix(n, batch), make([]float32, n*len(w.steps))
	sizes := make([]scaling.Moments, n)
	for steps := range slices.Chunk(w.steps, batch) {
		clear(sums.Data)
		for j, s := range steps {
			inputs.SetColumn(j, s.values[:w.driving()])
		}
		for _, member := range w.Ensemble {
			sums.Add(pass.Forward(member.Weights, inputs))
		}
		for j := range steps {
			s := &steps[j]
			s.miss, misses = misses[:n], misses[n:]
			for i := 0; i < n && !s.Failed; i++ {
				if s.miss[i] = w.left(s, i) - float32(w.Spread[i]*sums.Row(i)[j])/Members; !s.jumps {
					sizes[i].Add(math.Abs(float64(s.miss[i])))
				}
			}
		}
	}
	w.missed = make([]float32, n)
	for i, size := range sizes {
		w.missed[i] = float32(size.Mean)
	}
}
