package rollout

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/tictactoe"
	"github.com/evolane/evolane/export"
)

func TestPolicyStaysWithinItsBounds(t *testing.T) {
	policy := NewPolicy(export.Controller{
		Genome: &genome.Genome{Shape: genome.Dense(genome.FeedForward, 1, 1), Values: []float64{0, 1}},
		Spec:   envs.Spec{Observations: 1, Actions: envs.ActionSpace{Low: []float64{-0.3}, High: []float64{0.1}}},
	})
	if got := policy.Act([]float64{1000}, nil)[0]; got != 0.1 {
		t.Errorf("the action is %v, and its bound 0.1", got)
	}
}

func TestPolicyReadsTheLastGoodValueForABadOne(t *testing.T) {
	for _, wiring := range genometest.Wirings {
		c := export.Controller{Genome: genometest.Random(1, wiring, 2, 4), Spec: drift{}.Spec()}
		spoiled, held := NewPolicy(c), NewPolicy(c)
		good := []float64{0.5, 0.5, 0.5, -1, -1, 2}
		for step, x := range []float64{0.5, math.NaN(), math.Inf(1), -1, -1e200, 2} {
			other := float64(step)
			if got, want := spoiled.Act([]float64{other, x}, nil), held.Act([]float64{other, good[step]}, nil); !slices.Equal(got, want) {
				t.Errorf("%s, step %d: got %v, want %v", wiring, step, got, want)
			}
		}
	}
}

func TestInFloat32ScoresTheExport(t *testing.T) {
	// Games show the masks and the resets, and drift the rounding.
	for rounds, task := range map[bool]envs.Task{false: tictactoe.New(), true: newDrift(3)} {
		spec := task.Spec()
		g := genometest.Layered(1, spec.Observations, spec.Actions.Outputs(), 8)
		narrow, err := InFloat32(task, export.Controller{Genome: g, Spec: spec})
		if err != nil {
			t.Fatal(err)
		}
		request := evolve.Request{Genome: g, Seed: 7, Episodes: 5}
		want := answers(t, task, request)[0]
		request.Genome = genometest.Layered(2, spec.Observations, spec.Actions.Outputs())
		if got := answers(t, narrow, request)[0]; got.Steps != want.Steps || math.Abs(got.Fitness-want.Fitness) > 1e-3 || (got.Fitness != want.Fitness) != rounds {
			t.Errorf("%s: float32 gives %+v, and float64 %+v", spec.Name, got, want)
		}
	}
}
