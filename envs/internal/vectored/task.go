// Package vectored makes a task of a kernel that steps one episode in each lane.
package vectored

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Task is an [envs.Pausable] and an [envs.Probe], whose simulators draw.
type Task struct {
	About envs.Spec
	// Public is the length of the state that a probe shows. The kernel has Rows rows of state.
	Public, Rows int
	// Seconds is the length of a step.
	Seconds float64
	// NewKernel returns a kernel for one goroutine, and NewPortableKernel one
	// that runs portable Go whatever back end is in use.
	NewKernel, NewPortableKernel func() Kernel
	// Start draws the public state in which an episode starts.
	Start func(random *rng.Stream) []float64
	// Enter returns the first rows of the kernel's state for a public one, and what
	// is observed there, with the privileged values last. The remaining rows start at 0.
	Enter func(public []float64) (state, observation []float64)
	// Draw returns the picture of a lane's whole state.
	Draw func(state []float64) []envs.Capsule
	// Prepare, if set, changes the state of each active lane before a step.
	Prepare func(state []float64, lane int)
	// Notes and Doubt are what Advise returns.
	Notes []string
	Doubt error
	// Earlier, if set, makes the task of the version before.
	Earlier func() (envs.Task, error)

	checked  sync.Once
	mismatch error
}

// Of returns the [Task] that a task is or embeds.
func Of(task envs.Task) *Task { return task.(interface{ self() *Task }).self() }

func (t *Task) self() *Task { return t }

// Spec describes the task.
func (t *Task) Spec() envs.Spec { return t.About }

// As returns the task in the version of a stored description, if it can.
func (t *Task) As(stored envs.Spec) envs.Task {
	if t.Earlier != nil && stored.Version < t.About.Version {
		if earlier, err := t.Earlier(); err == nil {
			return earlier
		}
	}
	return t
}

// Advise returns what a user should know before a new experiment, or why there must be none.
// Stored batches open all the same.
func (t *Task) Advise() (notes []string, refusal error) { return t.Notes, t.Doubt }

// Open starts a simulator, once the back end has passed a check on the task's kernel.
func (t *Task) Open(context.Context) (envs.Simulator, error) {
	if t.checked.Do(func() { t.mismatch = t.checkBackend() }); t.mismatch != nil {
		return nil, t.mismatch
	}
	return t.NewSimulator(), nil
}

// StepSeconds implements [envs.Pausable].
func (t *Task) StepSeconds() float64 { return t.Seconds }

// State implements [envs.Pausable].
func (t *Task) State(s envs.Simulator) []float64 { return s.(*Simulator).state }

// StepFrom takes one step from a state.
func (t *Task) StepFrom(state, action []float64) (envs.Transition, error) {
	if err := CheckStep(t.About, t.Public, state, action); err != nil {
		return envs.Transition{}, err
	}
	s := t.NewSimulator()
	s.Place(0, state)
	s.frame.Active[0] = true
	SetLane(s.frame.Action, 0, action)
	s.step()
	return s.Transition(0), nil
}

// CheckStep refuses what a probe of a task cannot step from, whose state has some length.
func CheckStep(spec envs.Spec, length int, state, action []float64) error {
	if len(state) != length {
		return fmt.Errorf("the state has %d values, and %s needs %d", len(state), spec.Name, length)
	}
	if size := spec.Actions.Size(); len(action) != size {
		return fmt.Errorf("the action has %d values, and %s needs %d", len(action), spec.Name, size)
	}
	for i, choice := range spec.Actions.Choices {
		x := action[len(spec.Actions.Low)+i]
		if n := int(x); float64(n) != x || n < choice.Start || n >= choice.Start+choice.Count {
			return fmt.Errorf("the action %g is no whole number from %d to %d", x, choice.Start, choice.Start+choice.Count-1)
		}
	}
	return nil
}

// Simulator runs one vector of episodes.
type Simulator struct {
	task   *Task
	kernel Kernel
	frame  *envs.Frame
	state  []float64
	// shown holds the frame's Observation, Privileged and Excess, which a kernel writes as one.
	shown         []float64
	active, ended [lanes.Width]float64
}

// NewSimulator returns a simulator with idle lanes.
func (t *Task) NewSimulator() *Simulator { return t.newSimulator(t.NewKernel()) }

func (t *Task) newSimulator(kernel Kernel) *Simulator {
	frame := envs.NewFrame(t.About, lanes.Width)
	return &Simulator{task: t, kernel: kernel, frame: frame, state: make([]float64, t.Rows*lanes.Width), shown: JoinShown(frame)}
}

// JoinShown moves a frame's Observation, Privileged and Excess into one array, in that order, and returns it.
func JoinShown(frame *envs.Frame) []float64 {
	all := slices.Concat(frame.Observation, frame.Privileged, frame.Excess)
	rest := all
	for _, part := range []*[]float64{&frame.Observation, &frame.Privileged, &frame.Excess} {
		if n := len(*part); n > 0 {
			*part, rest = rest[:n:n], rest[n:]
		}
	}
	return all
}

// Frame returns the simulator's frame.
func (s *Simulator) Frame() *envs.Frame { return s.frame }

// Reset starts an episode in a lane.
func (s *Simulator) Reset(_ context.Context, lane int, episode envs.Episode) error {
	random := rng.Key(episode.Seed).Stream()
	s.Place(lane, s.task.Start(&random))
	return nil
}

// Place starts an episode from a public state.
func (s *Simulator) Place(lane int, public []float64) {
	state, observation := s.task.Enter(public)
	SetLane(s.state, lane, state)
	for row := len(state); row < s.task.Rows; row++ {
		s.state[row*lanes.Width+lane] = 0
	}
	SetLane(s.shown, lane, observation)
}

// Step applies the frame's actions.
func (s *Simulator) Step(context.Context) error {
	s.step()
	return nil
}

func (s *Simulator) step() {
	frame := s.frame
	for lane, active := range frame.Active[:lanes.Width] {
		s.active[lane] = 0
		if active {
			s.active[lane] = 1
			if s.task.Prepare != nil {
				s.task.Prepare(s.state, lane)
			}
		}
	}
	s.kernel(lanes.Width, s.active[:], s.state, frame.Action, s.shown, frame.Reward, s.ended[:])
	for lane, ended := range &s.ended {
		frame.Terminated[lane] = ended != 0
	}
}

// Transition returns the outcome of a lane's last step.
func (s *Simulator) Transition(lane int) envs.Transition {
	return envs.Transition{
		NextState: s.public(lane), Observation: Lane(s.frame.Observation, lane),
		Reward: s.frame.Reward[lane], Terminated: s.frame.Terminated[lane],
	}
}

// Draw returns a lane's world.
func (s *Simulator) Draw(lane int) []envs.Capsule { return s.task.Draw(Lane(s.state, lane)) }

// StepSeconds returns the length of a step.
func (s *Simulator) StepSeconds() float64 { return s.task.Seconds }

// Close does nothing.
func (s *Simulator) Close() error { return nil }

func (s *Simulator) public(lane int) []float64 {
	return Lane(s.state[:s.task.Public*lanes.Width], lane)
}

// Lane returns a lane's value in each row.
func Lane(rows []float64, lane int) []float64 {
	values := make([]float64, len(rows)/lanes.Width)
	for i := range values {
		values[i] = rows[i*lanes.Width+lane]
	}
	return values
}

// SetLane sets a lane's value in each row.
func SetLane(rows []float64, lane int, values []float64) {
	for i, x := range values {
		rows[i*lanes.Width+lane] = x
	}
}
