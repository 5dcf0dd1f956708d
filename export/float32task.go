package export

import (
	"context"
	"fmt"

	"github.com/evolane/evolane/envs"
)

// InFloat32 returns the task with a controller's float32 export at the controls, so
// that an evaluation of any genome gives that export's score.
func InFloat32(task envs.Task, c Controller) (envs.Stepper, error) {
	stepped, ok := task.(envs.Stepper)
	if !ok {
		return nil, fmt.Errorf("task %q runs networks itself, so only it can score one in float32", task.Spec().Name)
	}
	return float32Task{stepped, c}, nil
}

type float32Task struct {
	envs.Stepper
	controller Controller
}

func (t float32Task) Open(ctx context.Context) (envs.Simulator, error) {
	simulator, err := t.Stepper.Open(ctx)
	if err != nil {
		return nil, err
	}
	return float32Simulator{simulator, t.controller, make([]*Float32Policy, simulator.Frame().Lanes)}, nil
}

type float32Simulator struct {
	envs.Simulator
	controller Controller
	policies   []*Float32Policy
}

func (s float32Simulator) Reset(ctx context.Context, lane int, episode envs.Episode) (err error) {
	if s.policies[lane], err = NewFloat32Policy(s.controller); err != nil {
		return err
	}
	return s.Simulator.Reset(ctx, lane, episode)
}

func (s float32Simulator) Step(ctx context.Context) error {
	f := s.Frame()
	for lane, policy := range s.policies {
		if f.Active[lane] {
			for i, x := range policy.Act(column(f.Observation, f.Lanes, lane), column(f.Legal, f.Lanes, lane)) {
				f.Action[i*f.Lanes+lane] = x
			}
		}
	}
	err := s.Simulator.Step(ctx)
	for lane, boundary := range f.Boundary {
		if boundary && f.Active[lane] {
			s.policies[lane].Reset()
		}
	}
	return err
}

// column returns one lane's values in a field of a frame.
func column[T any](values []T, lanes, lane int) (own []T) {
	for at := lane; at < len(values); at += lanes {
		own = append(own, values[at])
	}
	return own
}
