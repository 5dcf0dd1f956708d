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

// episodeLength returns the wanted one, or less if most of the steps are in shorter games.
func episodeLength(games []segment, wanted int) int {
	longestFirst := slices.SortedFunc(slices.Values(games), func(a, b segment) int { return len(b) - len(a) })
	for left := steps(games) / 2; left >= len(longestFirst[0]); longestFirst = longestFirst[1:] {
		left -= len(longestFirst[0]) - 1
	}
	return min(wanted, len(longestFirst[0])-1)
}

// Stretches returns the number of episodes that the games hold without overlap, and at least two.
func (t *Task) Stretches() (n int) {
	for _, g := range t.games {
		n += (len(g) - 1) / t.spec.MaxSteps
	}
	return max(n, 2)
}

// Reset takes a game that has room for an episode, the longer ones more often, and a start in that.
func (e *episode) Reset(_ context.Context, seed uint64) ([]float64, error) {
	t, n, random := e.task, e.task.spec.Observations, rng.Key(seed).For("start").Stream()
	game, seen := 0, 0
	for i, g := range t.games {
		if len(g) > t.spec.MaxSteps {
			if seen += len(g); random.Intn(seen) < len(g) {
				game = i
			}
		}
	}
	g := t.games[game]
	start := random.Intn(len(g) - t.spec.MaxSteps)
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
	return envs.Outcome{Observation: observation, Reward: results[0], Excess: results[1:]}, nil
}

// Advise implements [envs.Adviser].
func (e *episode) Advise(context.Context, int) ([]float64, error) {
	return e.rows[0][e.task.spec.Observations:], nil
}
