package envs

import (
	"context"
	"errors"
)

// ErrUnfit marks a simulator's error that no retry and no other controller would avoid.
var ErrUnfit = errors.New("its interface is wrong")

// Simulator runs one episode in each of its lanes. A lane's bits never depend
// on the other lanes, or on the episodes that it ran before.
type Simulator interface {
	// Frame returns the simulator's one frame, which Reset and Step update in place.
	Frame() *Frame
	// Reset starts an episode in a lane and writes its first observation.
	Reset(ctx context.Context, lane int, episode Episode) error
	// Step applies the frame's actions in the active lanes. What it leaves in
	// the other lanes has no meaning.
	Step(ctx context.Context) error
	Close() error
}

// Adviser is the simulator of a task with a [Spec.Baseline].
type Adviser interface {
	// Advise returns the baseline's action in a lane. In an episode that
	// the baseline plays, it is called once before each step.
	Advise(ctx context.Context, lane int) (action []float64, err error)
}

// Informer is a simulator with more to show of a step than its observation and reward.
type Informer interface {
	// Info returns named numbers about a lane's last step.
	Info(ctx context.Context, lane int) (map[string]float64, error)
}

// Frame is what a simulator and its controllers exchange. Value i of a lane is
// at index i*Lanes+lane, so that vector code reads a value of all lanes at once.
type Frame struct {
	Lanes int
	// Sequential says that the lanes take turns, so that an idle one costs nothing.
	Sequential bool

	// Active and Action are the caller's to write.
	Active []bool
	Action []float64

	Observation []float64
	Reward      []float64
	// Terminated says that the episode ended by the task's own rule.
	Terminated []bool

	// The remaining fields are nil unless the task has a use for them.

	// Privileged holds the values that [Spec.Privileged] counts, whenever Observation is written.
	Privileged []float64
	// Truncated says that the simulator cut the episode off, as [Spec.MaxSteps] does.
	Truncated []bool
	// Legal says, for each network output, whether it may be chosen next.
	Legal []bool
	// Lesson replaces Reward as the signal for lifetime learning.
	Lesson []float64
	// Boundary says that the step ended one game of an episode that has several.
	Boundary []bool
	// Rate is the episode's figure so far, from 0 to 1, that [Spec.Rate] names.
	Rate []float64
	// Excess says by how much the step passed each of [Spec.Limits]. Up to 0, it is the room that is left.
	Excess []float64
}

// NewFrame returns a frame for a task, with Privileged and Excess if that has any, and without the other optional fields.
func NewFrame(spec Spec, lanes int) *Frame {
	frame := &Frame{
		Lanes:       lanes,
		Active:      make([]bool, lanes),
		Action:      make([]float64, spec.Actions.Size()*lanes),
		Observation: make([]float64, spec.Observations*lanes),
		Reward:      make([]float64, lanes),
		Terminated:  make([]bool, lanes),
	}
	if spec.Privileged > 0 {
		frame.Privileged = make([]float64, spec.Privileged*lanes)
	}
	if len(spec.Limits) > 0 {
		frame.Excess = make([]float64, len(spec.Limits)*lanes)
	}
	return frame
}

// Probe is a task whose state is a plain vector, so that single steps can be
// held against another implementation.
type Probe interface {
	Task
	// StepFrom takes one step from a state. It refuses vectors of the wrong length.
	StepFrom(state, action []float64) (Transition, error)
}

// Transition is the outcome of one step.
type Transition struct {
	NextState   []float64 `json:"next_state"`
	Observation []float64 `json:"observation"`
	Reward      float64   `json:"reward"`
	Terminated  bool      `json:"terminated"`
}
