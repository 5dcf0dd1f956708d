package dynamics

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/formula"
)

// sameAction is the distance within which two scaled actions differ only by rounding.
const sameAction = 1e-6

// Buffer returns the one that the model was fitted to.
func (w *World) Buffer() *experience.Buffer { return w.buffer }

// Replay says what would have happened in a stored game with other actions. It has
// the members' mean, and that game's own misses and held values.
type Replay struct {
	world         *World
	transition    *Transition
	state, action dense.Matrix
	sum           dense.Matrix
	units         []formula.Value
	// at is the stored step that comes next. Astray says that an action has differed from the stored one.
	at     int
	astray bool
}

// NewReplay returns one that has not begun.
func (w *World) NewReplay() *Replay {
	return &Replay{
		world: w, transition: w.NewTransitions(1, lanes)[0], units: w.values(),
		state: dense.NewMatrix(w.States, lanes), action: dense.NewMatrix(w.Actions, lanes), sum: dense.NewMatrix(w.States, lanes),
	}
}

// Begin goes to the state before one of a game's steps.
func (r *Replay) Begin(game, step int) {
	r.at, r.astray = r.world.firsts[game]+step, false
	r.state.SetColumn(0, r.world.steps[r.at].values[:r.world.States])
}

// Step applies an action, and returns the next observation. Both are in the task's units. While every action
// has been the stored one it returns nil, since what followed is known, and an unstable plant would drift from that.
func (r *Replay) Step(action []float64) (observation []float64) {
	w, s := r.world, &r.world.steps[r.at]
	for i, unit := range r.units[w.States:w.driving()] {
		scaled := float32((action[i] - unit.Shift) / unit.Scale)
		r.action.Row(i)[0], r.astray = scaled, r.astray || math.Abs(float64(scaled-s.Action[i])) > sameAction
	}
	if !r.astray {
		if r.at++; !s.Last {
			r.state.SetColumn(0, w.steps[r.at].values[:w.States])
		}
		return nil
	}
	r.advance(s.miss)
	for i, unit := range r.units[:w.Observations] {
		observation = append(observation, math.FMA(float64(r.state.Row(i)[0]), unit.Scale, unit.Shift))
	}
	return observation
}

// advance takes the scaled action.
func (r *Replay) advance(miss []float32) {
	w, t, s := r.world, r.transition, &r.world.steps[r.at]
	t.Miss.SetColumn(0, miss)
	for i, held := range w.Held {
		if held {
			t.Miss.Row(i)[0] = s.values[w.driving()+i] - r.state.Row(i)[0]
		}
	}
	clear(r.sum.Data)
	for member := range Members {
		t.move(member, r.state, r.action)
		r.sum.Add(t.Next)
	}
	for i := range w.States {
		r.state.Row(i)[0] = r.sum.Row(i)[0] / Members
	}
	r.at++
}

// Accuracy holds the mean error of a prediction of an observation, in its unit, and that of expecting no change.
type Accuracy struct{ Model, Unchanged float64 }

// Accuracy predicts each observation some steps ahead from the actions alone, in the games from one on.
// It is nil if none of them is long enough.
func (w *World) Accuracy(firstGame, ahead int) (all []Accuracy) {
	const mostStarts = 500
	var starts []int
	for at := w.firsts[firstGame]; at+ahead <= len(w.steps); at++ {
		if age := w.steps[at].Age; age >= w.Delay() && w.steps[at+ahead-1].Age == age+ahead-1 {
			starts = append(starts, at)
		}
	}
	if starts = sample(starts, mostStarts); len(starts) == 0 {
		return nil
	}
	r, noMiss, all := w.NewReplay(), make([]float32, w.Observations), make([]Accuracy, w.Observations)
	for _, at := range starts {
		r.at = at
		r.state.SetColumn(0, w.steps[at].values[:w.States])
		for _, s := range w.steps[at:][:ahead] {
			r.action.SetColumn(0, s.Action)
			r.advance(noMiss)
		}
		for i, then := range w.steps[at+ahead-1].values[w.driving():] {
			share := r.units[i].Scale / float64(len(starts))
			all[i].Model = math.FMA(share, math.Abs(float64(r.state.Row(i)[0]-then)), all[i].Model)
			all[i].Unchanged = math.FMA(share, math.Abs(float64(w.steps[at].values[i]-then)), all[i].Unchanged)
		}
	}
	return all
}
