package dynamics

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/formula"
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
	reward formula.Value
	steps  []step
	// firsts holds the place of each game's first step.
	firsts []int
	// timedOut is the length at which time ends a game, or 0 if that has not been seen.
	timedOut int
	// observe turns (miss, f, s, a, 1) into the next observation, and remember turns (s, a, 1, o′) into the next traces.
	observe, remember, leverage dense.Matrix
	// exceed turns (s, a, 1, o′) into the linear part of the excess.
	exceed    dense.Matrix
	nonlinear bool
	bounded   []bounded
	// missed is the usual size of each observation's miss. Low and high bound what it is imagined to be.
	missed, low, high []float32
	// confines is nil until [World.Confine].
	confines *confines
}

// bounded is the part of a state's next value that the transition leaves out: a gain times another value, kept within ±limit.
type bounded struct {
	from, to    int
	limit, gain float32
}

// step is a stored transition as the model sees it.
type step struct {
	experience.Step
	// values holds the scaled state, the action and the scaled next observation.
	values           []float32
	miss, excessMiss []float32
	jumps            bool
}

func (m *Model) newWorld(buffer *experience.Buffer, spec envs.Spec, stored []experience.Step) *World {
	w := &World{Model: m, Observations: len(m.Held), States: len(m.Moments), Actions: len(stored[0].Action), buffer: buffer, spec: spec, inputs: m.Inputs()}
	w.steps = make([]step, len(stored))
	for i, state := range states(stored, m.Memory) {
		s := stored[i]
		values := slices.Concat(state, s.Action, s.Next)
		w.scale(values[:w.States])
		w.scale(values[w.driving():])
		if w.steps[i] = (step{Step: s, values: values, jumps: m.jumps(s)}); s.Age == 0 {
			w.firsts = append(w.firsts, i)
		}
	}
	w.reward, w.timedOut = w.rewardUnit(), w.timeLimit()
	w.spec.MaxSteps = cmp.Or(w.timedOut, spec.MaxSteps)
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
// In a game's first steps the memory lacks what the plant did before it began. With limits those count all the
// same. Their large misses, which an imagined episode may turn round, would pass for a danger in every start.
func (w *World) predictable() (steps []*step) {
	unsettled := w.Delay()
	if w.TaskLimits() > 0 {
		unsettled = 0
	}
	for _, settling := range []int{unsettled, 0} {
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
