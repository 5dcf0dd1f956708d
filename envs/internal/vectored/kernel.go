package vectored

import (
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/ir"
)

// Kernel takes one step in every lane whose value in active is 1. Each argument
// has rows of [lanes.Width] values.
type Kernel func(width int, active, state, action, observation, reward, ended []float64)

// KernelOf returns the kernel of a machine that runs a program from [Record].
func KernelOf(run func(arrays ...[]float64)) Kernel {
	var arrays [6][]float64
	return func(_ int, active, state, action, observation, reward, ended []float64) {
		arrays = [...][]float64{active, state, action, observation, reward, ended}
		run(arrays[:]...)
	}
}

// Rows is an argument of a [Kernel] that is being recorded.
type Rows struct{ array lanes.Array }

// At returns row i.
func (r Rows) At(i int) lanes.Value { return r.array.Load(lanes.Index(i * lanes.Width)) }

// Get returns n rows, from the row first on.
func (r Rows) Get(first, n int) []lanes.Value {
	values := make([]lanes.Value, n)
	for i := range values {
		values[i] = r.At(first + i)
	}
	return values
}

func (r Rows) set(values ...lanes.Value) {
	for i, x := range values {
		r.array.Store(lanes.Index(i*lanes.Width), x)
	}
}

// Step is a step that is being recorded.
type Step struct {
	*lanes.Kernel
	// Active holds in the lanes whose outcome counts.
	Active        lanes.Mask
	State, Action Rows
}

// Outcome is what a step leads to.
type Outcome struct {
	// Observation goes on with the frame's privileged values and its excess, if it has any.
	State, Observation []lanes.Value
	Reward             lanes.Value
	Ended              lanes.Mask
}

// Record returns the program of a [Kernel].
func Record(name string, step func(Step) Outcome) *ir.Program {
	return lanes.Record(name, func(k *lanes.Kernel) {
		rows := func(name string) Rows { return Rows{k.Array(name)} }
		active, state, action := rows("active"), rows("state"), rows("action")
		observation, reward, ended := rows("observation"), rows("reward"), rows("ended")
		live := lanes.Const(0).Less(active.At(0))
		k.IfAny(live, func() {
			outcome := step(Step{k, live, state, action})
			state.set(outcome.State...)
			observation.set(outcome.Observation...)
			reward.set(outcome.Reward)
			ended.set(outcome.Ended.Select(lanes.Const(1), lanes.Value{}))
		})
	})
}
