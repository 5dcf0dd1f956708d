package trial

import (
	"cmp"
	"fmt"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/cores"
)

// pruning is the rule by which an algorithm removes links. The zero rule removes none.
type pruning uint8

const (
	someSmall pruning = iota + 1
	allSmall
	recombining
)

// parts keeps only the settings that the rule reads.
func (p pruning) parts(s neat.Pruning) neat.Pruning {
	switch p {
	case someSmall:
		return neat.Pruning{Rate: s.Rate}
	case allSmall:
		return neat.Pruning{Threshold: s.Threshold}
	case recombining:
		return neat.Pruning{Threshold: s.Threshold, Additions: s.Additions}
	}
	return neat.Pruning{}
}

var neatFamily = family{
	defaults: func(a Algorithm, _ evolve.Problem, s *Settings) {
		// A fixed threshold would remove every link of a network that starts small.
		s.Pruning.Threshold = s.Mutation.InitialSD / 5
		if a.learning {
			s.Mutation.WeightRate = 0.1
		}
	},
	validate: func(a Algorithm, s Settings) error {
		if a.learning && s.NEAT.Recurrent {
			return &evolve.SettingError{Key: "neat.recurrent", Reason: fmt.Sprintf("%q learns by backpropagation, which needs networks without cycles", a.Name)}
		}
		parts := a.pruning.parts(s.Pruning)
		return cmp.Or(s.NEAT.Validate(s.Population), parts.Validate(),
			evolve.AtMost("pruning.threshold", parts.Threshold, "mutation.weight_limit", s.Mutation.WeightLimit))
	},
	wiring: func(s Settings) genome.Wiring { return s.NEAT.Wiring() },
	evolver: func(a Algorithm, c Config, pool *cores.Pool) evolve.Evolver {
		return &neat.Evolver{
			Settings: c.Settings.NEAT, Mutation: c.Settings.Mutation, Pruning: a.pruning.parts(c.Settings.Pruning),
			Population: c.Settings.Population, Inputs: c.Problem.Inputs, Outputs: a.outputs(c.Problem), Pool: pool,
		}
	},
}
