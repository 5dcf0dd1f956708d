package monitor

import (
	"context"
	"errors"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

// Survey plays the probe twice in one simulator, with an extreme episode in between, and once in
// another. That shows noise which ignores the seed, state which survives a reset, and simulators
// that are not made alike. It also times the second episode.
func Survey(ctx context.Context, task envs.Task, options rollout.Options) (*artifacts.Survey, error) {
	problem := rollout.Problem(task)
	runner := rollout.New(task, nil, options)
	defer runner.Close()
	began := time.Now()
	first, err := play(ctx, runner, probe(problem))
	if err != nil {
		return nil, err
	}
	if !strain(ctx, runner, problem, 5*time.Second+10*time.Since(began)) {
		// The timed episode must not include the start of the next simulator.
		if _, err := play(ctx, runner, probe(problem)); err != nil {
			return nil, err
		}
	}
	began = time.Now()
	second, err := play(ctx, runner, probe(problem))
	survey := &artifacts.Survey{EpisodeSeconds: time.Since(began).Seconds(), Difference: first.Difference(second), Probe: &first}
	if err = errors.Join(err, runner.Close()); err != nil || survey.Difference != "" {
		return survey, err
	}

	other := rollout.New(task, nil, options)
	defer other.Close()
	third, err := play(ctx, other, probe(problem))
	if difference := first.Difference(third); err == nil && difference != "" {
		survey.Difference = difference + " in another copy of it"
	}
	return survey, err
}

// Probe plays the first episode of a [Survey] alone.
func Probe(ctx context.Context, task envs.Task, options rollout.Options) (artifacts.Outcome, error) {
	runner := rollout.New(task, nil, options)
	defer runner.Close()
	return play(ctx, runner, probe(rollout.Problem(task)))
}

// strain holds every action at a bound, which reaches the walls and limits that a reset tends
// to forget. It is false if the simulator did not stand that, which is for evolution to meet.
func strain(ctx context.Context, runner *rollout.Runner, problem evolve.Problem, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	g := blank(problem)
	for i := range g.Shape.Nodes {
		g.Values[i] = 20
	}
	outcome, err := play(ctx, runner, evolve.Request{Genome: g, Seed: 2})
	return err == nil && outcome.Fitness != evolve.FailedFitness
}

// probe is an episode of a controller whose actions depend mildly on every observation.
// Batches store its outcome, so it must never change.
func probe(problem evolve.Problem) evolve.Request {
	g, random := blank(problem), rng.Key(0).For("probe").Stream()
	for i := range g.Values {
		g.Values[i] = random.Uniform(-0.1, 0.1)
	}
	return evolve.Request{Genome: g, Seed: 1, Observe: problem.StepRewards}
}

func blank(problem evolve.Problem) *genome.Genome {
	shape := genome.Dense(genome.Operons, problem.Inputs, problem.Outputs)
	return &genome.Genome{Shape: shape, Values: make([]float64, len(shape.Nodes)+len(shape.Links))}
}

func play(ctx context.Context, runner *rollout.Runner, request evolve.Request) (artifacts.Outcome, error) {
	results, err := runner.Results(ctx, []evolve.Request{request})
	return artifacts.OutcomeOf(results[0]), err
}
