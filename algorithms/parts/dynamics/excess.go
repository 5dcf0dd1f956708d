package dynamics

import (
	"context"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/internal/numeric/linalg"
)

// Excess predicts by how much a step passes each of the task's own limits, in their units:
//
//	excess = L·(s, a, 1, o′) + spread·h(s, a, o′) + miss
//
// The linear part carries what was seen far from a limit up to it.
type Excess struct {
	// Linear has a row of weights for each limit, and Spread the size of what that leaves, or 0 where h does not help.
	Linear []dense.Vector
	Spread dense.Vector
	Rest   dense.Network
}

// TaskLimits returns the number of limits whose excess is predicted.
func (w *World) TaskLimits() int { return w.buffer.Layout.Limits }

// leftOfExcess returns what the linear fit leaves of a step's excess.
func (w *World) leftOfExcess(s *step, k int) float32 {
	weights, driving := w.Excess.Linear[k], w.driving()
	left := s.Excess[k] - weights[driving]
	for j, x := range s.values {
		if j >= driving {
			j++
		}
		left -= float32(weights[j] * x)
	}
	return left
}

func (w *World) fitExcess(ctx context.Context, f Fitting) {
	limits := w.TaskLimits()
	if limits == 0 {
		return
	}
	// A sum of control errors grows with what the controller did, and says nothing of the plant.
	e := examples{unseen: make([]bool, w.driving()+w.Observations)}
	for i, t := range w.Memory {
		e.unseen[w.Observations+i] = ofError(t)
	}
	var steps []*step
	for i := range w.steps {
		if s := &w.steps[i]; !s.Failed {
			steps = append(steps, s)
		}
	}
	fitted := &Excess{Linear: w.linearExcess(sample(steps, linearSteps), e.unseen), Spread: make(dense.Vector, limits)}
	if w.Excess != nil {
		fitted.Rest = w.Excess.Rest.Clone()
	}
	w.Excess = fitted

	for _, s := range steps {
		left := make([]float32, limits)
		for k := range left {
			left[k] = w.leftOfExcess(s, k)
			fitted.Spread[k] += max(left[k], -left[k]) / float32(len(steps))
		}
		e.inputs, e.outputs = append(e.inputs, s.values), append(e.outputs, left)
	}
	for _, left := range e.outputs {
		for k, spread := range fitted.Spread {
			left[k] /= max(spread, 1e-30)
		}
	}
	errors := e.train(ctx, &fitted.Rest, limits, 0, f.small())
	for k, size := range e.sizes(0, limits) {
		if !(errors[k] < helpsReward*size) {
			fitted.Spread[k] = 0
		}
	}
}

func (w *World) linearExcess(steps []*step, unseen []bool) (rows []dense.Vector) {
	driving, inputs, count := w.driving(), len(unseen)+1, float64(max(len(steps), 1))
	g := linalg.NewGram(inputs+w.TaskLimits(), len(steps), func(r int, values []float64) float64 {
		s := steps[r]
		for i, x := range slices.Concat(s.values[:driving], []float32{1}, s.values[driving:], s.Excess) {
			if values[i] = float64(x); i < driving && unseen[i] {
				values[i] = 0
			}
		}
		return 1
	})
	λ := 1e-7 * count
	for i := range inputs {
		g.Sweep(i, λ)
	}
	for k := range w.TaskLimits() {
		rows = append(rows, narrowed(g.Relevant(inputs, inputs+k, λ, count/2)))
	}
	return rows
}

// assembleExcess makes the matrix of the linear part, and finds each stored step's miss.
func (w *World) assembleExcess() {
	if w.Excess == nil {
		return
	}
	limits, values := w.TaskLimits(), w.driving()+w.Observations
	w.exceed = dense.NewMatrix(limits, values+1)
	for k, weights := range w.Excess.Linear {
		copy(w.exceed.Row(k), weights)
	}
	pass, inputs := dense.NewPass(w.Excess.Rest.Shape, batch), dense.NewMatrix(values, batch)
	for steps := range slices.Chunk(w.steps, batch) {
		for j, s := range steps {
			inputs.SetColumn(j, s.values)
		}
		rest := pass.Forward(w.Excess.Rest.Weights, inputs)
		for j := range steps {
			s := &steps[j]
			s.excessMiss = make([]float32, limits)
			for k := 0; k < limits && !s.Failed; k++ {
				s.excessMiss[k] = w.leftOfExcess(s, k) - float32(w.Excess.Spread[k]*rest.Row(k)[j])
			}
		}
	}
}

// predictExcess follows a move. It leaves the miss out.
func (t *Transition) predictExcess() {
	fitted := t.world.Excess
	if fitted == nil {
		return
	}
	if dense.Multiply(t.Excess, t.world.exceed, t.remembering); slices.Max(fitted.Spread) == 0 {
		return
	}
	rest := t.excessRest.Forward(fitted.Rest.Weights, t.driving, t.next)
	for k, spread := range fitted.Spread {
		excess := t.Excess.Row(k)
		for j, x := range rest.Row(k) {
			excess[j] += float32(spread * x)
		}
	}
}

// excessBack adds what comes through the excess.
func (t *Transition) excessBack(g *Gradient) {
	w := t.world
	if w.Excess == nil {
		return
	}
	dense.MultiplyTransposed(g.added.remembering, w.exceed, g.Excess)
	if g.remembering.Add(g.added.remembering); slices.Max(w.Excess.Spread) == 0 {
		return
	}
	for k, spread := range w.Excess.Spread {
		slope := t.excessRest.Slope().Row(k)
		for j, x := range g.Excess.Row(k) {
			slope[j] = spread * x
		}
	}
	t.addByValues(g, t.excessRest.Back(w.Excess.Rest.Weights))
}

// excess returns that of a lane's last step, with the miss of the stored step that it followed.
func (s *simulator) excess(k, lane int) float64 {
	l := &s.episodes.lanes[lane]
	excess := float64(s.transition.Excess.Row(k)[lane] + float32(l.sign*s.steps[l.followed].excessMiss[k]))
	if !(math.Abs(excess) <= math.MaxFloat32) {
		return math.MaxFloat32
	}
	return excess
}
