package evolane_test

import (
	"context"
	"fmt"
	"log"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/rollout"
)

// mirror pays for choosing the side on which a mark has appeared.
type mirror struct{ side float64 }

func (m *mirror) Reset(_ context.Context, seed uint64) ([]float64, error) {
	m.side = float64(seed % 2)
	return []float64{2*m.side - 1}, nil
}

func (m *mirror) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	var outcome envs.Outcome
	if action[0] == m.side {
		outcome.Reward = 1
	}
	m.side = 1 - m.side
	outcome.Observation = []float64{2*m.side - 1}
	return outcome, nil
}

var mirrorTask = envs.Single(
	envs.Spec{Name: "mirror", Observations: 1, MaxSteps: 10, Actions: envs.ActionSpace{Choices: []envs.Choice{{Count: 2}}}},
	func(context.Context) (envs.Environment, error) { return &mirror{}, nil },
)

func ExampleEvolve() {
	result, err := evolane.Evolve(context.Background(), mirrorTask, evolane.Options{Algorithm: "mbeann", Target: new(10.0)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("held out:", result.HeldOut)

	policy := rollout.NewPolicy(result.Controller)
	fmt.Println("for a mark on side 1:", policy.Act([]float64{1}, nil))
	// Output:
	// held out: 10
	// for a mark on side 1: [1]
}
