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
	// Excess has a row for each of the task's own limits.
	Excess dense.Matrix

	world                    *World
	member                   int
	change, rest, excessRest *dense.Pass
	parts
	leveraged dense.Matrix
	// passed holds the chance of an end at each limit, and its derivative.
	passed, passedSlope [][]float32
}

// Gradient holds that of an objective by what a step gave, and then by what it was given.
type Gradient struct {
	Next, Excess          dense.Matrix
	Reward, GoesOn, Doubt []float32
	State, Action         dense.Matrix

	parts
	added parts
}

// parts is a matrix with the rows (miss, f, s, a, 1, o′), and views of it.
type parts struct {
	miss, f, driving, next dense.Matrix
	// observing and remembering are what the world's two matrices read.
	observing, remembering dense.Matrix
	// values has the rows of the state, the action and the next observation.
	values [][]float32
}

func (w *World) newParts(columns int) parts {
	n, driving := w.Observations, w.driving()
	all := dense.NewMatrix(3*n+driving+1, columns)
	p := parts{
		miss: all.Slice(0, n), f: all.Slice(n, n), driving: all.Slice(2*n, driving), next: all.Slice(2*n+driving+1, n),
		observing: all.Slice(0, 2*n+driving+1), remembering: all.Slice(2*n, driving+1+n),
	}
	for i := range p.remembering.Rows {
		if i != driving {
			p.values = append(p.values, p.remembering.Row(i))
		}
	}
	return p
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
		change: change, rest: rest, parts: w.newParts(columns), leveraged: dense.NewMatrix(w.driving()+1, columns),
	}
	if t.Miss = t.miss; w.Excess != nil {
		t.Excess, t.excessRest = dense.NewMatrix(w.TaskLimits(), columns), dense.NewPass(w.Excess.Rest.Shape, columns)
	}
	for j := range columns {
		t.remembering.Row(w.driving())[j] = 1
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
		Excess: dense.NewMatrix(w.TaskLimits(), columns), parts: w.newParts(columns), added: w.newParts(columns),
	}
	g.State, g.Action = g.driving.Slice(0, w.States), g.driving.Slice(w.States, w.Actions)
	return g
}

// move sets Next, Excess and the usual reward.
func (t *Transition) move(member int, state, action dense.Matrix) {
	w, n := t.world, t.world.Observations
	t.member = member
	copy(t.driving.Data, state.Data)
	copy(t.driving.Slice(w.States, w.Actions).Data, action.Data)
	if w.nonlinear {
		copy(t.f.Data, t.change.Forward(w.Ensemble[member].Weights, t.driving).Data)
	}
	dense.Multiply(t.next, w.observe, t.observing)
	for i := range n {
		t.next.Slice(i, 1).Clip(w.low[i], w.high[i])
	}
	copy(t.Next.Data, t.next.Data)
	dense.Multiply(t.Next.Slice(n, len(w.Memory)), w.remember, t.remembering)
	for _, b := range w.bounded {
		sums := t.Next.Row(b.to)
		for j, x := range state.Row(b.from) {
			sums[j] += float32(b.gain * min(max(x, -b.limit), b.limit))
		}
	}
	t.Next.Clip(-scaling.Clip, scaling.Clip)
	t.predictExcess()

	w.Formula.Evaluate(t.Reward, t.values)
	if addBands(t.Reward, w.Bands, t.values); w.RestSpread > 0 {
		for j, x := range t.rest.Forward(w.Rest.Weights, t.driving, t.next).Row(0) {
			t.Reward[j] += float32(w.RestSpread * x)
		}
	}
}

// Forward takes a step as one member predicts it, with smooth limits.
func (t *Transition) Forward(member int, state, action dense.Matrix) {
	w, inputs := t.world, t.remembering.Slice(0, t.leveraged.Rows)
	t.move(member, state, action)
	dense.Multiply(t.leveraged, w.leverage, inputs)
	if dense.ColumnDots(t.Doubt, inputs, t.leveraged); w.confines != nil {
		t.confine(w.confines)
	}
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

// Back sets the gradient by the state and the action of the last step.
func (t *Transition) Back(g *Gradient) {
	w, n := t.world, t.world.Observations
	dense.MultiplyTransposed(g.remembering, w.remember, g.Next.Slice(n, len(w.Memory)))
	g.next.Add(g.Next.Slice(0, n))
	for _, b := range w.bounded {
		byFrom, byTo := g.values[b.from], g.Next.Row(b.to)
		for j, x := range t.values[b.from] {
			if max(x, -x) < b.limit {
				byFrom[j] += float32(b.gain * byTo[j])
			}
		}
	}
	t.rewardBack(g)
	t.excessBack(g)
	for i := range n {
		slopes := g.next.Row(i)
		for j, x := range t.next.Row(i) {
			if x == w.low[i] || x == w.high[i] {
				slopes[j] = 0
			}
		}
	}
	dense.MultiplyTransposed(g.added.observing, w.observe, g.next)
	g.driving.Add(g.added.driving)
	if w.nonlinear {
		copy(t.change.Slope().Data, g.added.f.Data)
		t.change.Back(w.Ensemble[t.member].Weights).ByLastInputs(g.added.driving)
		g.driving.Add(g.added.driving)
	}
}

// addByValues adds the gradient of a network that reads the state, the action and the next observation.
func (t *Transition) addByValues(g *Gradient, back *dense.Pass) {
	w, byValues := t.world, g.added.remembering.Slice(0, len(g.values))
	back.ByLastInputs(byValues)
	g.driving.Add(byValues.Slice(0, w.driving()))
	g.next.Add(byValues.Slice(w.driving(), w.Observations))
}

// rewardBack adds what comes through the reward, the limits and the doubt.
func (t *Transition) rewardBack(g *Gradient) {
	w := t.world
	if w.RestSpread > 0 {
		for j, x := range g.Reward {
			t.rest.Slope().Data[j] = w.RestSpread * x
		}
		t.addByValues(g, t.rest.Back(w.Rest.Weights))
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
	t.leveraged.ScaleColumns(g.Doubt)
	for range 2 { // Doubt is a square.
		g.driving.Add(t.leveraged.Slice(0, w.driving()))
	}
}
