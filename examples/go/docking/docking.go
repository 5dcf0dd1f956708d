// Package docking is a task written in Go: bring a drifting craft to rest at position 0.
package docking

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/evolane/evolane/envs"
)

// Task returns the task. Its version must rise whenever its results would change.
func Task() envs.Task {
	spec := envs.Spec{
		Name: "docking", Version: 1, Observations: 2, MaxSteps: 60,
		Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}},
	}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return &craft{}, nil })
}

type craft struct{ position, speed float64 }

func (c *craft) Reset(_ context.Context, seed uint64) ([]float64, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	c.position, c.speed = float64(2*random.IntN(2)-1), (random.Float64()-0.5)/5
	return []float64{c.position, c.speed}, nil
}

// Step divides, since Go would fuse a product with the sum on some CPUs and not on others.
func (c *craft) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	c.speed += action[0] / 20
	c.position += c.speed / 10
	return envs.Outcome{Observation: []float64{c.position, c.speed}, Reward: -math.Abs(c.position)}, nil
}
