package rollout

import (
	"reflect"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/robotlight"
	"github.com/evolane/evolane/envs/tictactoe"
	"github.com/evolane/evolane/exact/rng"
)

func resultsOn(t *testing.T, task envs.Task, pool *cores.Pool, requests []evolve.Request) []evolve.Result {
	t.Helper()
	runner := New(task, pool, Options{})
	defer runner.Close()
	results, err := runner.Results(t.Context(), requests)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestLearningAloneImprovesFixedNetworks(t *testing.T) {
	robot, err := robotlight.New(robotlight.DefaultOptions())
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		task     envs.Task
		learning evolve.Learning
		gain     float64
	}{
		{robot, evolve.Learning{Rate: 0.1, ActorRate: 1, Discount: 0.9, Noise: 0.3, RewardScale: 0.5}, 0.8},
		{tictactoe.New(), evolve.Learning{Rate: 0.01, ActorRate: 0.1, Discount: 0.9, Noise: 0.2, RewardScale: 0.04}, 5},
	} {
		problem := Problem(test.task)
		shape := genome.Dense(genome.FeedForward, problem.Inputs, problem.Outputs+1)
		lessons, exams := make([]evolve.Request, 8), make([]evolve.Request, 8)
		for i := range lessons {
			random := rng.Key(i).Stream()
			g := evolve.Mutation{InitialSD: 0.1, WeightLimit: 5}.Fresh(&random, shape)
			lessons[i] = evolve.Request{Genome: g, Seed: uint64(i), Episodes: 200, Learning: &test.learning}
			exams[i] = evolve.Request{Genome: g, Seed: uint64(100 + i), Episodes: 100}
		}
		score := func() (mean float64) {
			for _, result := range resultsOn(t, test.task, nil, exams) {
				mean += result.Fitness / float64(len(exams))
			}
			return mean
		}
		before := score()
		for i, result := range resultsOn(t, test.task, nil, lessons) {
			exams[i].Genome = &genome.Genome{Shape: shape, Values: result.Learned}
		}
		name, after := test.task.Spec().Name, score()
		if t.Logf("%s: from %.2f to %.2f", name, before, after); after < before+test.gain {
			t.Errorf("%s gained less than %g", name, test.gain)
		}
	}
}

// Requests that learn share their vectors with ones that do not.
func TestLearningDependsOnlyOnItsRequest(t *testing.T) {
	problem := Problem(newDrift(1))
	requests := make([]evolve.Request, 40)
	for i := range requests {
		g := genometest.Random(rng.Key(i), genome.FeedForward, problem.Inputs, problem.Outputs+1)
		requests[i] = evolve.Request{Genome: g, Seed: uint64(i), Episodes: 1 + i%2, WeightLimit: 2}
		if i%3 > 0 {
			requests[i].Learning = &evolve.Learning{Rate: 0.1, ActorRate: float64(i), Discount: 0.9, Noise: 0.2, RewardScale: 0.1}
		}
	}
	want := resultsOn(t, newDrift(1), nil, requests)
	if learned := want[1].Learned; len(learned) == 0 || reflect.DeepEqual(learned, requests[1].Genome.Values) {
		t.Fatal("nothing was learned")
	}
	for _, lanes := range []int{3, 8, 11, 16} {
		if got := resultsOn(t, newDrift(lanes), cores.NewPool(2), requests); !reflect.DeepEqual(got, want) {
			t.Errorf("%d lanes give other results than one", lanes)
		}
	}
}
