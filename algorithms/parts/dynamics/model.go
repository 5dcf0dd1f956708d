// Package dynamics learns a simulator from its transitions.
//
// A state s is the observation o and a linear [memory.Memory] of the past, all scaled. With the action a,
//
//	o′ = o + L·(s, a, 1) + spread·f(s, a) + miss
//	reward = formula(s, a, o′) + g(s, a, o′) + Σ chance·(the reward of an end),   over the [Limit]s
//
// L is a linear fit that drops inputs without evidence. Each member of an ensemble has its own smooth
// network f for what L leaves, and g takes what the formula leaves. A miss is what all that got wrong
// on a stored step, so imagined episodes have the plant's own noise, loads and changes of set point.
//
// A [Model] is plain data. Its [World] steps batches with their gradient, and can act as a task.
package dynamics

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/formula"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// Members is the size of the ensemble.
const Members = 4

// The dynamics get a memory only if their error without it is above nearlyExact, and it leaves less than the share memoryHelps of that.
const nearlyExact, memoryHelps = 0.1, 0.92

// Model is all that has been learned of a task with continuous actions.
type Model struct {
	// Memory begins with any control errors and ends with the last action. The dynamics read it only if the model Remembers.
	Memory    memory.Memory
	Remembers bool
	// Searched is the number of steps from which the memory was chosen.
	Searched int
	// Moments are those of a state's values, in the buffer's units.
	Moments []scaling.Moments
	// Held marks the observations that keep their value for long stretches, as a set point does.
	Held []bool

	// Linear has a row of weights for each observation, and Spread the size of what that leaves, or 0 where f does not help.
	Linear   []dense.Vector
	Spread   dense.Vector
	Ensemble [Members]dense.Network
	// Leverage is the inverse of the inputs' sums of squares, by rows. It is large where the data are few.
	Leverage []dense.Vector

	Formula formula.Formula
	// Bands add to the formula, which is then a constant.
	Bands []Band `cbor:",omitempty"`
	// Rest is g, whose output has the size RestSpread. That is 0 where g does not help.
	Rest       dense.Network
	RestSpread float32
	Limits     []Limit
	// Excess is nil unless the task states limits of its own.
	Excess *Excess `cbor:",omitempty"`

	// Error is the members' mean error on steps that they did not learn from, as a share of an observation's mean change.
	Error float64
}

// Fitting says how a model is fitted.
type Fitting struct {
	// Spec is the task's. The formula needs its bounds and names.
	Spec envs.Spec
	// Hidden holds the sizes of a network's hidden layers, and Updates the most that each gets in a fit.
	Hidden  []int
	Updates int
	Rate    float64
	// Remember has the fit look for the memory that predicts best.
	Remember bool
	// Insist has it keep that memory even if it hardly helps. Under a calm controller a lag shows little, and yet a bolder one must know it.
	Insist bool
	// OnlyRates says that nothing will climb its gradient. The reward may then be [Band]s, and a formula that nearly fits needs no g.
	OnlyRates bool
	Key       rng.Key
	Pool      *cores.Pool
}

// small returns the fitting of a network with few outputs.
func (f Fitting) small() Fitting {
	f.Hidden = []int{min(f.Hidden[0], 64), min(f.Hidden[0], 64)}
	return f
}

// Fit brings the model up to date with a buffer that has some steps, and returns its world.
// Whenever the steps have doubled it chooses its memory again. Unless that changes, its networks go on from where they were.
func (m *Model) Fit(ctx context.Context, buffer *experience.Buffer, f Fitting) (*World, error) {
	steps := stepsOf(buffer)
	if m.Held = held(steps); len(steps) < 2*m.Searched {
		return m.fit(ctx, buffer, steps, f)
	}
	actions, errors := len(steps[0].Action), memory.Memory(nil)
	if f.Remember {
		errors = controlErrors(buffer, steps, m.Held, f.Spec)
	}
	if f.Insist {
		*m = *m.with(m.remembered(errors, actions, m.delay(steps)), true, len(steps))
		return m.fit(ctx, buffer, steps, f)
	}
	best := m.with(append(slices.Clone(errors), memory.Fading(0, actions, 0)...), false, len(steps))
	w, err := best.fit(ctx, buffer, steps, f)
	if err == nil && f.Remember && best.Error > nearlyExact {
		other := m.with(m.remembered(errors, actions, m.delay(steps)), true, len(steps))
		var world *World
		world, err = other.fit(ctx, buffer, steps, f)
		if err == nil && other.Error < memoryHelps*best.Error {
			best, w = other, world
		}
	}
	if err != nil {
		return nil, err
	}
	*m, w.Model = *best, m
	return w, nil
}

// with returns the model with a memory, or a new one if its own is of another form.
func (m *Model) with(past memory.Memory, remembers bool, steps int) *Model {
	other := &Model{Held: m.Held, Remembers: remembers}
	if past.Like(m.Memory) {
		*other = *m
	}
	other.Memory, other.Searched = past, steps
	return other
}

func (m *Model) fit(ctx context.Context, buffer *experience.Buffer, steps []experience.Step, f Fitting) (*World, error) {
	before := m.Inputs()
	m.Moments = momentsOf(steps, m.Memory)
	m.Inputs().Follow(before, append(m.networks(), &m.Rest)...)
	if m.Excess != nil {
		m.Inputs().Follow(before, &m.Excess.Rest)
	}

	w := m.newWorld(buffer, f.Spec, steps)
	if w.fitFormula(); f.OnlyRates {
		w.fitBands()
	}
	w.fitLinear()
	w.fitExcess(ctx, f)
	if err := w.fitNetworks(ctx, f); err != nil {
		return nil, err
	}
	w.assemble()
	w.fitLimits()
	return w, nil
}

func (m *Model) networks() (all []*dense.Network) {
	for i := range m.Ensemble {
		all = append(all, &m.Ensemble[i])
	}
	return all
}

// World returns the world of the last fit, given the buffer as it was then.
func (m *Model) World(buffer *experience.Buffer, spec envs.Spec) *World {
	w := m.newWorld(buffer, spec, stepsOf(buffer))
	w.assemble()
	return w
}

// Inputs holds the shift and the scale that turn each value of a state into an input.
type Inputs struct{ Shift, Scale []float64 }

// Inputs returns the model's present ones.
func (m *Model) Inputs() (in Inputs) {
	for i := range m.Moments {
		shift, scale := m.Memory.Input(m.Moments, i)
		in.Shift, in.Scale = append(in.Shift, shift), append(in.Scale, scale)
	}
	return in
}

// Follow keeps what some networks compute, whose first inputs were a state's under an earlier scaling.
func (in Inputs) Follow(earlier Inputs, networks ...*dense.Network) {
	for _, n := range networks {
		for i := 0; n.Weights != nil && i < min(len(earlier.Scale), n.Shape.Sizes[0]); i++ {
			// A value that had hardly moved has weights that have learned nothing.
			if gain := earlier.Scale[i] / in.Scale[i]; gain < 4 {
				n.Shape.ChangeInput(n.Weights, i, float32(gain), float32((in.Shift[i]-earlier.Shift[i])*earlier.Scale[i]))
			}
		}
	}
}
