package logs

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
	"github.com/evolane/evolane/exact/rng"
)

// Open implements [envs.Stepper].
func (t *Task) Open(ctx context.Context) (envs.Simulator, error) {
	return envs.Single(t.spec, func(context.Context) (envs.Environment, error) {
		return &episode{task: t, replay: t.world().NewReplay()}, nil
	}).Open(ctx)
}

// episode follows a stretch of the logs.
type episode struct {
	task   *Task
	replay *dynamics.Replay
	sheet  sheet.Episode
	// rows are those from the present one to the end of its game.
	rows segment
}

// Reset takes a game by its length, and a start in it that leaves room for a whole episode if any does.
func (e *episode) Reset(_ context.Context, seed uint64) ([]float64, error) {
	t, n, random := e.task, e.task.spec.Observations, rng.Key(seed).For("start").Stream()
	game := 0
	for step := random.Intn(steps(t.games)); step >= len(t.games[game])-1; game++ {
		step -= len(t.games[game]) - 1
	}
	g := t.games[game]
	start := random.Intn(max(len(g)-t.spec.MaxSteps, 1))
	e.replay.Begin(game, start)
	e.rows, e.sheet = g[start:], t.sheet.Begin(rng.Key(seed))
	e.sheet.Next(slices.Concat(g[start][:n], g[max(start-1, 0)][n:]))
	return g[start][:n], nil
}

// Step implements [envs.Environment].
func (e *episode) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	e.rows = e.rows[1:]
	observation := e.replay.Step(action)
	if observation == nil {
		observation = e.rows[0][:e.task.spec.Observations]
	}
	results := e.sheet.Next(slices.Concat(observation, action))
	return envs.Outcome{Observation: observation, Reward: results[0], Excess: results[1:], Truncated: len(e.rows) == 1}, nil
}

// Advise implements [envs.Adviser].
func (e *episode) Advise(context.Context, int) ([]float64, error) {
	return e.rows[0][e.task.spec.Observations:], nil
}
