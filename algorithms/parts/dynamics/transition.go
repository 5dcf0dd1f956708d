package dynamics

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// Transition is the workspace in which a batch takes one imagined step, and its gradient comes back.
// A batch has a column for each episode, and a multiple of 16 of them.
type Transition struct {
	// Miss is the caller's to set before a step.
	Miss dense.Matrix
	// Next is the state after the step, and GoesOn the chance that the game has not ended. Reward includes what an end is expected to bring.
	Next           dense.Matrix
	Reward, GoesOn []float32
	// Doubt is the leverage of the state and action: the variance of a linear fit's error there, in units of a miss's.
	Doubt []float32

	world        *World
	member       int
	change, rest *dense.Pass
	// all holds the state, the action, a row of ones, f and the miss.
	all, leveraged dense.Matrix
	values         [][]float32
	// passed holds the chance of an end at each limit, and its derivative.
	passed, passedSlope [][]float32
}

// Gradient holds that of an objective by what a step gave, and then by what it was given.
type Gradient struct {
	Next                  dense.Matrix
	Reward, GoesOn, Doubt []float32
	State, Action         dense.Matrix

	all, part dense.Matrix
	values    [][]float32
}

// NewTransitions returns the workspaces for some steps of batches of a size, which go back one at a time.
func (w *World) NewTransitions(steps, columns int) (all []*Transition) {
	change, rest := dense.NewPass(w.Ensemble[0].Shape, columns), dense.NewPass(w.Rest.Shape, columns)
	for range steps {
		all = append(all, w.newTransition(change.Sibling(), rest.Sibling(), columns))
	}
	return all
}

func (w *World) newTransition(change, rest *dense.Pass, columns int) *Transition {
	row := func() []float32 { return make([]float32, columns) }
	t := &Transition{
		Next: dense.NewMatrix(w.States, columns), Reward: row(), GoesOn: row(), Doubt: row(), world: w,
		change: change, rest: rest, all: dense.NewMatrix(w.transition.Columns, columns), leveraged: dense.NewMatrix(w.driving()+1, columns),
	}
	t.Miss, t.values = t.all.Slice(t.all.Rows-w.Observations, w.Observations), w.rows(t.all, t.Next)
	for j := range columns {
		t.all.Row(w.driving())[j] = 1
	}
	for range w.Limits {
		t.passed, t.passedSlope = append(t.passed, row()), append(t.passedSlope, row())
	}
	return t
}

// NewGradient returns the workspace for batches of a size.
func (w *World) NewGradient(columns int) *Gradient {
	g := &Gradient{
		Next: dense.NewMatrix(w.States, columns), Reward: make([]float32, columns), GoesOn: make([]float32, columns), Doubt: make([]float32, columns),
		all: dense.NewMatrix(w.transition.Columns, columns), part: dense.NewMatrix(w.driving()+w.Observations, columns),
	}
	g.State, g.Action, g.values = g.all.Slice(0, w.States), g.all.Slice(w.States, w.Actions), w.rows(g.part, g.Next)
	return g
}

// rows returns those of a state and an action, and then those of the next observation.
func (w *World) rows(driving, next dense.Matrix) (rows [][]float32) {
	for i := range w.driving() {
		rows = append(rows, driving.Row(i))
	}
	for i := range w.Observations {
		rows = append(rows, next.Row(i))
	}
	return rows
}

// move sets Next, and the usual reward.
func (t *Transition) move(member int, state, action dense.Matrix) {
	w, driving := t.world, t.all.Slice(0, t.world.driving())
	t.member = member
	copy(t.all.Data, state.Data)
	copy(t.all.Slice(w.States, w.Actions).Data, action.Data)
	if w.nonlinear {
		copy(t.all.Slice(driving.Rows+1, w.Observations).Data, t.change.Forward(w.Ensemble[member].Weights, driving).Data)
	}
	dense.Multiply(t.Next, w.transition, t.all)
	for _, b := range w.bounded {
		sums := t.Next.Row(b.to)
		for j, x := range state.Row(b.from) {
			sums[j] += float32(b.gain * min(max(x, -b.limit), b.limit))
		}
	}
	t.Next.Clip(scaling.Clip)

	if w.Formula.Evaluate(t.Reward, t.values); w.RestSpread > 0 {
		for j, x := range t.rest.Forward(w.Rest.Weights, driving, t.Next.Slice(0, w.Observations)).Row(0) {
			t.Reward[j] += float32(w.RestSpread * x)
		}
	}
}

// Forward takes a step as one member predicts it, with smooth limits.
func (t *Transition) Forward(member int, state, action dense.Matrix) {
	w, inputs := t.world, t.all.Slice(0, t.leveraged.Rows)
	t.move(member, state, action)
	dense.Multiply(t.leveraged, w.leverage, inputs)
	dense.ColumnDots(t.Doubt, inputs, t.leveraged)
	for j := range t.GoesOn {
		t.GoesOn[j] = 1
	}
	for k, l := range w.Limits {
		for j, x := range t.values[l.Value] {
			chance, slope := smoothStep(l.beyond(x) / l.Width)
			chance = float32(chance * l.Chance)
			t.passed[k][j], t.passedSlope[k][j] = chance, slope*l.Chance*l.Side/l.Width
			t.Reward[j] += float32(chance * l.Reward)
			t.GoesOn[j] *= 1 - chance
		}
	}
}

// smoothStep returns a value that rises from 0 at −4 to 1 at 4, much as a sigmoid does, and its derivative.
func smoothStep(x float32) (value, slope float32) {
	rest := max(1-float32(math.Abs(float64(x)))/4, 0)
	square := float32(rest * rest)
	if value = float32(square*rest) / 2; x > 0 {
		value = 1 - value
	}
	return value, square * 3 / 8
}

// Back sets the gradient by the state and the action of the last step, and spoils the others.
func (t *Transition) Back(g *Gradient) {
	w, n := t.world, t.world.Observations
	byDriving := g.part.Slice(0, w.driving())
	if clear(g.part.Data); w.RestSpread > 0 {
		for j, x := range g.Reward {
			t.rest.Slope().Data[j] = w.RestSpread * x
		}
		t.rest.Back(w.Rest.Weights).ByLastInputs(g.part)
		g.Next.Add(g.part.Slice(byDriving.Rows, n))
	}
	w.Formula.Back(g.values, t.values, g.Reward)
	for k, l := range w.Limits {
		for j, slope := range t.passedSlope[k] {
			if slope != 0 {
				others := t.GoesOn[j] / max(1-t.passed[k][j], 1e-6)
				g.values[l.Value][j] += float32(slope * (float32(g.Reward[j]*l.Reward) - float32(g.GoesOn[j]*others)))
			}
		}
	}
	for j := range g.Doubt {
		g.Doubt[j] *= 2
	}
	t.leveraged.ScaleColumns(g.Doubt)
	byDriving.Add(t.leveraged.Slice(0, byDriving.Rows))

	for _, b := range w.bounded {
		byFrom, byTo := g.values[b.from], g.Next.Row(b.to)
		for j, x := range t.values[b.from] {
			if max(x, -x) < b.limit {
				byFrom[j] += float32(b.gain * byTo[j])
			}
		}
	}
	dense.MultiplyTransposed(g.all, w.transition, g.Next)
	g.all.Add(byDriving)
	if w.nonlinear {
		copy(t.change.Slope().Data, g.all.Slice(byDriving.Rows+1, n).Data)
		t.change.Back(w.Ensemble[t.member].Weights).ByLastInputs(byDriving)
		g.all.Add(byDriving)
	}
}
