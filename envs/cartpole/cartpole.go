// Package cartpole is the task of swinging up a pole on a cart, and keeping it there.
// Its equations are in the folder gen.
package cartpole

//go:generate go run ./gen

import (
	"math"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/exact/rng"
)

// Name is the task's name.
const Name = "cartpole-swingup"

// New returns the task. Its state and observation are the cart's position and
// speed, and the pole's angle from upright and its rate. Action 0 pushes left, and 1 right.
func New() envs.Task {
	return &vectored.Task{
		About: envs.Spec{
			Name: Name, Version: 1, Observations: 4, MaxSteps: 200,
			Actions: envs.ActionSpace{Choices: []envs.Choice{{Count: 2}}},
			Names:   envs.Names{Observations: []string{"cart.position", "cart.velocity", "pole.angle", "pole.velocity"}, Actions: []string{"push_right"}},
		},
		Public: 4, Rows: 4, Seconds: 0.02,
		NewKernel:         func() vectored.Kernel { return step },
		NewPortableKernel: func() vectored.Kernel { return stepPortable },
		Start:             start,
		Enter:             func(public []float64) (state, observation []float64) { return public, public },
		Draw:              draw,
	}
}

func start(random *rng.Stream) []float64 {
	state := []float64{0, 0, math.Pi, 0}
	for i := range state {
		state[i] += random.Uniform(-0.05, 0.05)
	}
	return state
}

// draw puts the track high enough for the pole to hang.
func draw(state []float64) []envs.Capsule {
	const height = 1.1
	x := state[0]
	sin, cos := math.Sincos(state[2])
	return []envs.Capsule{
		{From: [3]float64{-2.4, 0, height}, To: [3]float64{2.4, 0, height}, Radius: 0.01, Role: envs.Fixed},
		{From: [3]float64{x - 0.15, 0, height}, To: [3]float64{x + 0.15, 0, height}, Radius: 0.1, Role: envs.Body},
		{From: [3]float64{x, 0, height}, To: [3]float64{x + sin, 0, height + cos}, Radius: 0.04},
	}
}
