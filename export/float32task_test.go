package export

import (
	"context"
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/tictactoe"
	"github.com/evolane/evolane/rollout"
)

// echoing pays each action, and shows it.
type echoing struct{}

func (echoing) Reset(context.Context, uint64) ([]float64, error) { return []float64{0.1}, nil }

func (echoing) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	return envs.Outcome{Observation: []float64{action[0]}, Reward: action[0]}, nil
}

var echo = envs.Single(envs.Spec{Name: "echo", Observations: 1, MaxSteps: 12, Actions: envs.ActionSpace{Low: []float64{-2}, High: []float64{1}}},
	func(context.Context) (envs.Environment, error) { return echoing{}, nil })

func TestInFloat32ScoresTheExport(t *testing.T) {
	// Games show the masks and the resets, and echo the rounding.
	for rounds, task := range map[bool]envs.Task{false: tictactoe.New(), true: echo} {
		spec := task.Spec()
		score := func(task envs.Task, g *genome.Genome) evolve.Result {
			runner := rollout.New(task, cores.NewPool(1), rollout.Options{})
			defer runner.Close()
			results, err := runner.Results(t.Context(), []evolve.Request{{Genome: g, Seed: 7, Episodes: 5}})
			if err != nil {
				t.Fatal(err)
			}
			return results[0]
		}
		g := genometest.Layered(1, spec.Observations, spec.Actions.Outputs(), 8)
		narrow, err := InFloat32(task, Controller{Genome: g, Spec: spec})
		if err != nil {
			t.Fatal(err)
		}
		got, want := score(narrow, genometest.Layered(2, spec.Observations, spec.Actions.Outputs())), score(task, g)
		if got.Steps != want.Steps || math.Abs(got.Fitness-want.Fitness) > 1e-3 || (got.Fitness != want.Fitness) != rounds {
			t.Errorf("%s: float32 gives %+v, and float64 %+v", spec.Name, got, want)
		}
	}
}
