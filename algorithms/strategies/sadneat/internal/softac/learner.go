// Package softac is soft actor-critic (Haarnoja et al., 2018), with critics that
// predict a distribution of returns (Bellemare et al., 2017). The actor's choices
// among options follow the critics' comparisons of pairs, not their gradient.
package softac

import (
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/compact"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/dense"
)

//go:generate go run ./gen

const (
	atoms = 48
	batch = experience.BatchSize
	// UnitSpread is the sum at which a deviation output gives a deviation of 1.
	UnitSpread = 0.4581453659370776
)

// Critic is weights with their optimiser.
type Critic struct {
	Weights dense.Vector
	Adam    dense.Adam
}

// Learner is all that learning remembers.
type Learner struct {
	Actions experience.Actions
	// The actor's outputs are a sum for each of the task's, then a spread for each continuous one.
	Actor       *compact.Network
	CriticShape dense.Shape
	Critics     [2]Critic
	// Targets follow the critics' weights slowly.
	Targets [2]dense.Vector
	// LogAlpha is the logarithm of the reward for entropy.
	LogAlpha float64
	// Gap is the usual difference in value between two options.
	Gap    float64
	Rounds int
}

// New returns a learner whose networks have two hidden layers of a width.
func New(key rng.Key, inputs int, actions experience.Actions, actorWidth, criticWidth int) *Learner {
	outputs := actions.Outputs()
	l := &Learner{
		Actions:     actions,
		CriticShape: dense.Shape{Sizes: []int{inputs + outputs, criticWidth, criticWidth, atoms}, Norm: true},
		LogAlpha:    exact.Log(0.01),
	}
	shape := dense.Shape{Sizes: []int{inputs, actorWidth, actorWidth, outputs + actions.Continuous}}
	weights := shape.Random(key.For("actor"), 0.1)
	for i := range actions.Continuous {
		shape.Layer(weights, 2).Row(actorWidth)[outputs+i] = UnitSpread
	}
	l.Actor = compact.New(shape, weights)
	for i := range l.Critics {
		l.Critics[i] = Critic{l.CriticShape.Random(key.At(i), 0.1), dense.NewAdam(l.CriticShape)}
		l.Targets[i] = l.CriticShape.Random(key.At(i), 0.1)
	}
	return l
}

// Sound says that no number has overflowed. A learner that is not sound never recovers.
func (l *Learner) Sound() bool {
	return l.Actor.Weights.Finite() && l.Critics[0].Weights.Finite() && l.Critics[1].Weights.Finite()
}
