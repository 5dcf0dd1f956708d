package dynamics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/envs"
)

// World is a model with the steps that it was fitted to. After the fit it is safe for concurrent use.
type World struct {
	*Model
	// Observations, States and Actions count the values of each.
	Observations, States, Actions int

	buffer *experience.Buffer
	spec   envs.Spec
	inputs Inputs
	steps  []step
	// firsts holds the place of each game's first step.
	firsts []int
	// transition turns (s, a, 1, f, miss) into the next state.
	transition, leverage dense.Matrix
	nonlinear            bool
	bounded []bounded
	// missed is the usual size of each observation's miss, and low and high its range.
	missed, low, high []float32
}

// bounded is the part of a state's next value that the transition leaves out: a gain times another value, kept within ±limit.
type bounded struct {
	from, to int
	limit, gain float32
}

// step is a stored transition as the model sees it.
type step struct {
	experience.Step
	// values holds the scaled state, the action and the scaled next observation.
	values []float32
	miss   []float32
	jumps  bool
}

func (m *Model) newWorld(buffer *experience.Buffer, spec envs.Spec, stored []experience.Step) *World {
	w := &World{Model: m, Observations: len(m.Held), States: len(m.Moments), Actions: len(stored[0].Action), buffer: buffer, spec: spec, inputs: m.Inputs()}
	w.steps = make([]step, len(stored))
	w.low, w.high = slices.Repeat([]float32{scaling.Clip}, w.Observations), slices.Repeat([]float32{-scaling.Clip}, w.Observations)
	for i, state := range states(stored, m.Memory) {
		s := stored[i]
		values := slices.Concat(state, s.Action, s.Next)
		w.scale(values[:w.States])
		w.scale(values[w.driving():])
		for j := range w.low {
			w.low[j], w.high[j] = min(w.low[j], values[j]), max(w.high[j], values[j])
		}
		if w.steps[i] = (step{Step: s, values: values, jumps: m.jumps(s)}); s.Age == 0 {
			w.firsts = append(w.firsts, i)
		}
	}
	return w
}

// driving returns the number of values in a state and an action.
func (w *World) driving() int { return w.States + w.Actions }

// scale turns the first values of a state from the buffer's units into inputs.
func (w *World) scale(values []float32) {
	for i, x := range values {
		values[i] = float32(min(max((float64(x)-w.inputs.Shift[i])*w.inputs.Scale[i], -scaling.Clip), scaling.Clip))
	}
}

// predictable returns the steps whose next observation follows from their state and action.
// In a game's first steps the memory lacks what the plant did before it began.
func (w *World) predictable() (steps []*step) {
	for _, settling := range []int{w.Delay(), 0} {
		for i := range w.steps {
			if s := &w.steps[i]; !s.Failed && !s.jumps && s.Age >= settling {
				steps = append(steps, s)
			}
		}
		if len(steps) > len(w.steps)/2 || settling == 0 {
			break
		}
		steps = nil
	}
	return steps
}

// Delay returns the number of past actions that the dynamics read.
func (m *Model) Delay() (steps int) {
	for i := len(m.Memory) - 1; m.Remembers && m.Memory[i].Retention == 0; i-- {
		steps++
	}
	return steps / (m.Memory[len(m.Memory)-1].Index + 1)
}

// assemble makes the matrices of a step, and finds each stored step's miss.
func (w *World) assemble() {
	n, driving := w.Observations, w.driving()
	w.transition, w.leverage = dense.NewMatrix(w.States, driving+1+2*n), dense.NewMatrix(driving+1, driving+1)
	w.nonlinear = slices.Max(w.Spread) > 0
	for i, row := range w.Leverage {
		copy(w.leverage.Row(i), row)
	}
	// The next state is affine in the inputs, so what an input of 1 adds gives its column.
	constant := w.advance(driving)
	for column := range w.transition.Columns {
		for i, x := range w.advance(column) {
			if column != driving {
				x -= constant[i]
			}
			w.transition.Row(i)[column] = x
		}
	}
	w.bounded = nil
	for i, t := range w.Memory {
		if t.Source == memory.Bounded {
			from, to := n+t.Index, n+i
			w.transition.Row(to)[from] = 0
			w.bounded = append(w.bounded, bounded{from, to, t.Offset * float32(w.inputs.Scale[from]), float32(w.inputs.Scale[to] / w.inputs.Scale[from])})
		}
	}
	w.findMisses()
}

// advance returns the next state if one of the transition's inputs is 1, beside its constant.
func (w *World) advance(input int) []float32 {
	n, driving := w.Observations, w.driving()
	x, before, next := make([]float32, w.transition.Columns), make([]float32, driving), make([]float32, w.States)
	x[input], x[driving] = 1, 1
	copy(before, x)
	for i := range n {
		next[i] = x[i] + float32(w.Spread[i]*x[driving+1+i]) + x[driving+1+n+i]
		for j, weight := range w.Linear[i] {
			next[i] += float32(weight * x[j])
		}
	}
	for i, scale := range w.inputs.Scale {
		before[i], next[i] = float32(float64(before[i])/scale+w.inputs.Shift[i]), float32(float64(next[i])/scale+w.inputs.Shift[i])
	}
	w.Memory.Advance(next, before, before[w.States:])
	for i, scale := range w.inputs.Scale {
		next[i] = float32((float64(next[i]) - w.inputs.Shift[i]) * scale)
	}
	return next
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
