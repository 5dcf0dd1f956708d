package ppo_test

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/internal/tasktest"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/ppo"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/locomotion"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/rollout"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// slider is paid for being near a goal on its rail. Doing nothing earns about −50, and going straight there about −8.
func slider(limits ...envs.Limit) envs.Task {
	rules := locomotion.DefaultRules()
	rules.MaxSteps, rules.FrameSkip, rules.Draw = 50, 10, map[string]string{"goal": "where(uniform(0, 1) < 0.5, -1, 1)"}
	rules.Observation.Expression, rules.Privileged, rules.Reward.Expression = []string{"qpos", "qvel", "goal"}, []string{"qpos - goal"}, "-abs(qpos - goal)"
	task := must(locomotion.Load(`<mujoco><worldbody><body><joint type="slide" axis="1 0 0" name="x" damping="10"/><geom size="0.1" mass="1"/></body></worldbody>
		<actuator><motor joint="x" ctrlrange="-1 1" gear="60"/></actuator></mujoco>`, rules)).Task("slider")
	if limits != nil {
		return must(task.(envs.Limiter).WithLimits(limits))
	}
	return task
}

func config(task envs.Task, change func(*ppo.Settings, *sadneat.Settings)) trial.Config {
	problem := rollout.Problem(task)
	c := trial.Config{Algorithm: "ppo", Settings: trial.Defaults("ppo", problem), Problem: problem, Seed: 1, Number: 1}
	own := registry.Section[ppo.Settings](c.Settings, "ppo")
	if own.Round, own.Lanes, own.Horizon = 1024, min(own.Lanes, 64), 40_000; change != nil {
		change(own, registry.Section[sadneat.Settings](c.Settings, "learner"))
	}
	return c
}

func quick(_ *ppo.Settings, learner *sadneat.Settings) { learner.Effort = 1 }

// train returns the winner of the final after some steps, as a request that plays it.
func train(t *testing.T, task envs.Task, c trial.Config, steps int) evolve.Request {
	t.Helper()
	runner, search := rollout.New(task, nil, rollout.Options{}), must(trial.New(c, nil))
	defer runner.Close()
	play := func(requests []evolve.Request) ([]evolve.Result, error) { return runner.Results(t.Context(), requests) }
	for search.Progress().Steps < steps || search.Phase() == ppo.Exam {
		search.Apply(must(play(search.Plan())))
	}
	return evolve.Request{Genome: must(search.Final(0.05, play)).Winner.Genome, Seed: 99, Episodes: 50}
}

func TestItLearnsInLanesAndFromWholeEpisodes(t *testing.T) {
	for _, lanes := range []int{64, 0} {
		c := config(slider(), func(s *ppo.Settings, _ *sadneat.Settings) { s.Lanes = lanes })
		if got := tasktest.Play(t, slider(), train(t, slider(), c, 60_000))[0].Fitness; got < -11 {
			t.Errorf("with %d lanes the controller earns %v", lanes, got)
		}
	}
}

func TestPruningKeepsToTheLinks(t *testing.T) {
	c := config(slider(), func(s *ppo.Settings, learner *sadneat.Settings) { s.Horizon, learner.Links = 120_000, 60 })
	least := must(trial.Forecast(c, 1)).LeastSteps
	controller := train(t, slider(), c, least)
	if links, got := len(controller.Genome.Shape.Links), tasktest.Play(t, slider(), controller)[0].Fitness; links > 60 || got < -12 {
		t.Errorf("after %d steps the controller has %d links, and earns %v", least, links, got)
	}
}

func TestItStopsShortOfALimit(t *testing.T) {
	task := slider(envs.Limit{Name: "wall", Condition: "qpos > 0.7"})
	for _, lanes := range []int{64, 0} {
		c := config(task, func(s *ppo.Settings, _ *sadneat.Settings) { s.Lanes = lanes })
		if got := tasktest.Play(t, task, train(t, task, c, 80_000))[0]; got.Safety.Violations > 0 || got.Fitness < -22 {
			t.Errorf("with %d lanes the controller earns %v, with %d violations", lanes, got.Fitness, got.Safety.Violations)
		}
	}
}

func TestOdditiesDoNotMisleadIt(t *testing.T) {
	for _, oddity := range tasktest.Oddities {
		t.Run(oddity.Name, func(t *testing.T) {
			oddity.Check(t, train(t, oddity.Task(), config(oddity.Task(), quick), 60_000).Genome)
		})
	}
}

// echo pays for naming the third of its range that the observation lies in.
type echo struct {
	random rng.Stream
	shown  float64
}

func (e *echo) Reset(_ context.Context, seed uint64) ([]float64, error) {
	e.random = rng.Key(seed).Stream()
	e.shown = e.random.Uniform(0, 3)
	return []float64{e.shown}, nil
}

func (e *echo) Step(_ context.Context, action []float64) (outcome envs.Outcome, _ error) {
	if int(action[0]) == int(e.shown) {
		outcome.Reward = 1
	}
	e.shown = e.random.Uniform(0, 3)
	outcome.Observation = []float64{e.shown}
	return outcome, nil
}

func TestItLearnsAChoice(t *testing.T) {
	spec := envs.Spec{Name: "echo", Observations: 1, MaxSteps: 10, Actions: envs.ActionSpace{Choices: []envs.Choice{{Count: 3}}}}
	task := envs.Single(spec, func(context.Context) (envs.Environment, error) { return &echo{}, nil })
	if got := tasktest.Play(t, task, train(t, task, config(task, quick), 30_000))[0].Fitness; got < 9 {
		t.Errorf("it is right in %v of 10 steps", got)
	}
}

func TestLanesGiveOneDigestOnAnyBackEndAndCoresAndAfterRestores(t *testing.T) {
	const pinned = "8fafc9d5e622f9cb"
	task := slider(envs.Limit{Name: "wall", Condition: "qpos > 0.7"})
	c := config(task, func(s *ppo.Settings, learner *sadneat.Settings) {
		s.Round, s.Width, s.Horizon, learner.Links, learner.Effort = 256, 16, 3, 100, 3
	})
	var want []byte
	for i, backend := range lanes.Available() {
		restore, pool := must(lanes.Use(backend)), cores.NewPool(1+2*i)
		runner, search := rollout.New(task, pool, rollout.Options{}), must(trial.New(c, pool))
		for step := range 12 {
			if search.Apply(must(runner.Results(t.Context(), search.Plan()))); i > 0 && step%i == 0 {
				search = must(trial.Restore(c, pool, must(search.Snapshot())))
			}
		}
		restore()
		if got := must(search.Snapshot()); i == 0 {
			want = got
		} else if !bytes.Equal(got, want) {
			t.Errorf("on %s the state is another", backend)
		}
		if got := search.Progress().Digest[:16]; got != pinned {
			t.Errorf("on %s the digest is %s: raise the algorithm's version, and pin that", backend, got)
		}
	}
}

func TestLearningFromWholeEpisodesIsPinned(t *testing.T) {
	c := config(trialtest.Task(), func(s *ppo.Settings, _ *sadneat.Settings) { s.Round, s.Width = 256, 16 })
	if got := trialtest.Check(t, c, 10)[:16]; got != "86758da4d6bab6f0" {
		t.Errorf("the digest is %s: raise the algorithm's version, and pin that", got)
	}
}

func TestWrongSettingsAreNamed(t *testing.T) {
	for want, c := range map[string]trial.Config{
		"multiple of 32": config(slider(), func(s *ppo.Settings, _ *sadneat.Settings) { s.Lanes = 100 }),
		"ppo.width":      config(slider(), func(s *ppo.Settings, _ *sadneat.Settings) { s.Width = 0 }),
		"cannot pause":   config(tasktest.Oddities[0].Task(), func(s *ppo.Settings, _ *sadneat.Settings) { s.Lanes = 32 }),
	} {
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
