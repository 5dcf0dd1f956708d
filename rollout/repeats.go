package rollout

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/internal/rng"
)

// Repeats plays one controller on one seed twice in a row, and returns how the
// two episodes differ, or "" if they do not. That shows noise which ignores the
// seed, and state which survives a reset. It also times the second episode.
func Repeats(ctx context.Context, task envs.Task, options Options) (difference string, episode time.Duration, err error) {
	runner := New(task, nil, options)
	defer runner.Close()
	problem := Problem(task)
	request := evolve.Request{Genome: probe(problem), Seed: 1, Observe: problem.StepRewards}
	var twice [2]evolve.Result
	for i := range twice {
		began := time.Now()
		results, err := runner.Results(ctx, []evolve.Request{request})
		if err != nil {
			return "", 0, err
		}
		twice[i], episode = results[0], time.Since(began)
	}
	switch first, second := twice[0], twice[1]; {
	case first.Failed != second.Failed:
		difference = "the same controller and seed failed once in two episodes"
	case first.Fitness != second.Fitness || first.Steps != second.Steps:
		difference = fmt.Sprintf("the same controller and seed scored %v in %d steps, then %v in %d steps", first.Fitness, first.Steps, second.Fitness, second.Steps)
	case !reflect.DeepEqual(first.Observed, second.Observed):
		difference = "the same controller and seed saw different observations"
	}
	return difference, episode, nil
}

// probe returns a controller whose actions depend mildly on every observation.
func probe(problem evolve.Problem) *genome.Genome {
	shape := genome.Dense(genome.Operons, problem.Inputs, problem.Outputs)
	g := &genome.Genome{Shape: shape, Values: make([]float64, len(shape.Nodes)+len(shape.Links))}
	random := rng.Key(0).For("probe").Stream()
	for i := range g.Values {
		g.Values[i] = random.Uniform(-0.1, 0.1)
	}
	return g
}
