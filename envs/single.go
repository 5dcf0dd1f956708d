package envs

import (
	"context"
	"fmt"
	"io"
)

// Environment runs one episode at a time, and is the easiest way to write a
// task: see [Single]. If it is also an [io.Closer], it is closed after use.
// It may be an [Adviser] or an [Informer] too, whose lane is 0.
// A call that may take long should return when its context ends.
type Environment interface {
	// Reset starts an episode that depends on nothing but the seed.
	Reset(ctx context.Context, seed uint64) (observation []float64, err error)
	// Step applies an action, which it must not keep.
	Step(ctx context.Context, action []float64) (Outcome, error)
}

// Outcome is what follows an action.
type Outcome struct {
	Observation []float64
	Reward      float64
	// Terminated ends the episode by the task's own rule, and Truncated cuts it off.
	Terminated, Truncated bool
	// Excess is for a task that states its own [Spec.Limits]: see [Frame.Excess].
	Excess []float64
}

// Single returns a task whose simulators have one lane. It calls open for each
// of them, so that no two goroutines share an environment.
func Single(spec Spec, open func(context.Context) (Environment, error)) Stepper {
	return singleTask{spec, open}
}

type singleTask struct {
	spec Spec
	open func(context.Context) (Environment, error)
}

func (t singleTask) Spec() Spec { return t.spec }

func (t singleTask) Open(ctx context.Context) (Simulator, error) {
	environment, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	frame := NewFrame(t.spec, 1)
	frame.Truncated = make([]bool, 1)
	return singleLane{environment, frame}, nil
}

type singleLane struct {
	environment Environment
	frame       *Frame
}

func (s singleLane) Frame() *Frame { return s.frame }

func (s singleLane) Reset(ctx context.Context, _ int, episode Episode) error {
	observation, err := s.environment.Reset(ctx, episode.Seed)
	if err != nil {
		return err
	}
	return s.observe(observation)
}

func (s singleLane) Step(ctx context.Context) error {
	outcome, err := s.environment.Step(ctx, s.frame.Action)
	if err != nil {
		return err
	}
	s.frame.Reward[0], s.frame.Terminated[0], s.frame.Truncated[0] = outcome.Reward, outcome.Terminated, outcome.Truncated
	if want := len(s.frame.Excess); len(outcome.Excess) != want {
		return fmt.Errorf("%w: a step has an excess for %d limits, and the task declares %d", ErrUnfit, len(outcome.Excess), want)
	}
	copy(s.frame.Excess, outcome.Excess)
	return s.observe(outcome.Observation)
}

func (s singleLane) Advise(ctx context.Context, lane int) ([]float64, error) {
	return Advise(ctx, s.environment, lane)
}

func (s singleLane) Info(ctx context.Context, lane int) (map[string]float64, error) {
	if informer, ok := s.environment.(Informer); ok {
		return informer.Info(ctx, lane)
	}
	return nil, nil
}

// Advise asks a simulator or environment for its baseline's action, and fails if it is no [Adviser].
func Advise(ctx context.Context, simulator any, lane int) ([]float64, error) {
	if adviser, ok := As[Adviser](simulator); ok {
		return adviser.Advise(ctx, lane)
	}
	return nil, fmt.Errorf("%w: the task names a baseline, and has no method Advise", ErrUnfit)
}

func (s singleLane) observe(observation []float64) error {
	if want := len(s.frame.Observation); len(observation) != want {
		return fmt.Errorf("an observation has %d values, and the task declares %d", len(observation), want)
	}
	copy(s.frame.Observation, observation)
	return nil
}

func (s singleLane) Close() error {
	if closer, ok := s.environment.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
