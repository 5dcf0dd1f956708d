// Package sac is soft actor-critic (Haarnoja et al., 2018), with two critics that each
// predict a distribution Z of returns over 48 atoms (Bellemare et al., 2017). Q is its mean.
//
//	target  = reward + discount·(Z′(s′, a′) − α·ln π(a′|s′)),   a′ ~ π(s′), Z′ the target critic with the lower Q
//	critics lower the cross-entropy from Z(s, a) to the target, projected on the atoms
//	actor   lowers α·ln π(a|s) − min(Q₁, Q₂)(s, a),   a ~ π(s)
//	ln α    += rate·clip(3·(wanted entropy − entropy), ±1)
//	Z′      ← 0.98·Z′ + 0.02·Z, in their weights
//
// A choice has no gradient. There the difference of two options' sums learns that of their values:
//
//	sigmoid(μᵢ − μⱼ) → sigmoid((Qᵢ − Qⱼ)/temperature)
package sac

import (
	"slices"

	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/prune"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
)

//go:generate go run ./gen

const (
	atoms = 48
	batch = experience.BatchSize
)

// Learner is all that learning remembers.
type Learner struct {
	Actions action.Space
	// The actor's outputs are a sum for each of the task's, then a spread for each continuous one.
	Actor   *prune.Network
	Critics [2]dense.Network
	// Targets follow the critics' weights slowly.
	Targets     [2]dense.Vector
	Temperature action.Temperature
	// Gap is the usual difference in value between two options.
	Gap    float64
	Rounds int
}

// New returns a learner whose networks have two hidden layers of a width.
func New(key rng.Key, inputs int, actions action.Space, actorWidth, criticWidth int) *Learner {
	outputs := actions.Outputs()
	l := &Learner{Actions: actions, Temperature: action.Temperature{Log: exact.Log(0.01)}}
	critic := dense.Shape{Sizes: []int{inputs + outputs, criticWidth, criticWidth, atoms}, Norm: true}
	shape := dense.Shape{Sizes: []int{inputs, actorWidth, actorWidth, outputs + actions.Continuous}}
	weights := shape.Random(key.For("actor"), 0.1)
	for i := range actions.Continuous {
		shape.Layer(weights, 2).Row(actorWidth)[outputs+i] = action.UnitSpread
	}
	l.Actor = prune.New(shape, weights)
	for i := range l.Critics {
		l.Critics[i] = dense.NewNetwork(critic, critic.Random(key.At(i), 0.1))
		l.Targets[i] = slices.Clone(l.Critics[i].Weights)
	}
	return l
}

// Sound says that no number has overflowed. A learner that is not sound never recovers.
func (l *Learner) Sound() bool {
	return l.Actor.Weights.Finite() && l.Critics[0].Weights.Finite() && l.Critics[1].Weights.Finite()
}
