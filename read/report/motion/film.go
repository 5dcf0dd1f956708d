// Package motion plays an episode of a champion, and draws it as an animated SVG
// that needs no script, so that it plays wherever an image can be shown.
package motion

import (
	"context"
	"errors"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/rollout"
)

// Film is the record of an episode. A task has frames, games or neither.
type Film struct {
	// Frames has the world at the start and after each step.
	Frames      [][]envs.Capsule
	StepSeconds float64
	Games       []envs.Game
	// Rewards has that of each step, and Reward their sum.
	Rewards []float64
	Reward  float64
	Steps   int
}

// ErrNoPicture says that a task cannot be drawn.
var ErrNoPicture = errors.New("the task has no picture")

// Record plays one episode.
func Record(ctx context.Context, task envs.Task, g *genome.Genome, episode envs.Episode) (*Film, error) {
	stepper, ok := task.(envs.Stepper)
	if !ok {
		return nil, ErrNoPicture
	}
	film := &Film{StepSeconds: 0.05}
	moments, err := rollout.Trace(ctx, filmed{stepper, film}, g, episode)
	for _, moment := range moments {
		film.Rewards, film.Reward = append(film.Rewards, moment.Reward), film.Reward+moment.Reward
	}
	film.Steps = len(moments)
	return film, err
}

// filmed is a task whose simulator notes what its first lane shows.
type filmed struct {
	envs.Stepper
	film *Film
}

func (f filmed) Open(ctx context.Context) (envs.Simulator, error) {
	simulator, err := f.Stepper.Open(ctx)
	if err != nil {
		return nil, err
	}
	if timed, ok := envs.As[envs.Timed](simulator); ok && timed.StepSeconds() > 0 {
		f.film.StepSeconds = timed.StepSeconds()
	}
	if s, ok := envs.As[envs.Drawer](simulator); ok {
		return camera{simulator, func() { f.film.Frames = append(f.film.Frames, s.Draw(0)) }}, nil
	}
	if s, ok := envs.As[envs.GameKeeper](simulator); ok {
		return camera{simulator, func() { f.film.Games = s.Games(0) }}, nil
	}
	return nil, errors.Join(ErrNoPicture, simulator.Close())
}

type camera struct {
	envs.Simulator
	shoot func()
}

func (c camera) Reset(ctx context.Context, lane int, episode envs.Episode) error {
	return c.after(c.Simulator.Reset(ctx, lane, episode))
}

func (c camera) Step(ctx context.Context) error { return c.after(c.Simulator.Step(ctx)) }

func (c camera) after(err error) error {
	if err == nil {
		c.shoot()
	}
	return err
}
