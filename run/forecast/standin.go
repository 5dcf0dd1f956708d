package forecast

import (
	"context"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// standIn takes the place of a slow task, so that an algorithm's own work can be timed. It has
// the task's shape and the length of its episodes, and its observations and rewards are noise.
type standIn struct {
	spec  envs.Spec
	steps int
}

func standInFor(task envs.Task, steps int) envs.Task {
	s := standIn{task.Spec(), steps}
	if _, stepped := task.(envs.Stepper); stepped {
		return steppedStandIn{s}
	}
	return scoredStandIn{s}
}

func (s standIn) Spec() envs.Spec { return s.spec }
func (standIn) Close() error      { return nil }

type scoredStandIn struct{ standIn }

func (s scoredStandIn) OpenJudge(context.Context) (envs.Judge, error) { return s, nil }

func (s scoredStandIn) Score(_ context.Context, _ []byte, episode envs.Episode) (float64, int, error) {
	random := rng.Key(episode.Seed).Stream()
	return random.Uniform(-1, 1), s.steps, nil
}

type steppedStandIn struct{ standIn }

func (s steppedStandIn) Open(context.Context) (envs.Simulator, error) {
	return &noise{standIn: s.standIn, frame: envs.NewFrame(s.spec, 1)}, nil
}

type noise struct {
	standIn
	frame  *envs.Frame
	random rng.Stream
	step   int
}

func (n *noise) Frame() *envs.Frame { return n.frame }

func (n *noise) Reset(ctx context.Context, _ int, episode envs.Episode) error {
	n.random, n.step = rng.Key(episode.Seed).Stream(), -1
	return n.Step(ctx)
}

func (n *noise) Step(context.Context) error {
	for i := range n.frame.Observation {
		n.frame.Observation[i] = n.random.Uniform(-1, 1)
	}
	n.step++
	n.frame.Reward[0], n.frame.Terminated[0] = n.random.Uniform(-1, 1), n.step == n.steps && n.steps < n.spec.MaxSteps
	return nil
}

func (n *noise) Advise(context.Context, int) ([]float64, error) {
	return make([]float64, n.spec.Actions.Size()), nil
}
