package trial

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/algorithms/relay"
	"github.com/evolane/evolane/algorithms/surrogate"
)

// Settings holds every constant of every algorithm. Each reads the sections of its parts.
type Settings struct {
	Population int                `json:"population" help:"M, the genomes in a generation"`
	Episodes   int                `json:"episodes" help:"episodes whose mean reward is one evaluation"`
	Mutation   evolve.Mutation    `json:"mutation" help:"mutation of weights and structure"`
	MBEANN     mbeann.Settings    `json:"mbeann" help:"the MBEANN evolver"`
	NEAT       neat.Settings      `json:"neat" help:"the NEAT evolver"`
	Surrogate  surrogate.Settings `json:"surrogate" help:"the surrogate loop of sa-mbeann and sa-neat"`
	Relay      relay.Settings     `json:"relay" help:"sa-mbeann-plus"`
	Learning   evolve.Learning    `json:"learning" help:"lifetime learning in the dneat family"`
	Pruning    neat.Pruning       `json:"pruning" help:"removal of small links, and recombination"`
	Curriculum Curriculum         `json:"curriculum" help:"promotion through the stages of a task that has them"`
}

// Sections returns the JSON names of the fields of [Settings] that an algorithm reads.
func Sections(algorithm string, p evolve.Problem) []string {
	a, names := find(algorithm), []string{"population", "episodes"}
	for name, read := range map[string]bool{
		"mbeann": a.family == &mbeannFamily, "neat": a.family == &neatFamily, "surrogate": a.surrogate,
		"mutation": a.family != &relayFamily, "relay": a.family == &relayFamily,
		"learning": a.learning, "pruning": a.pruning != 0, "curriculum": p.Stages > 1,
	} {
		if read {
			names = append(names, name)
		}
	}
	return names
}

// Defaults returns settings for a task that has no preset. They follow Komura's,
// with a step that shrinks as the network grows.
func Defaults(algorithm string, p evolve.Problem) Settings {
	weights := max(1, p.Inputs*p.Outputs)
	thousandths := min(500, math.Ceil(2000/float64(weights)))
	s := Settings{
		Population: 200,
		Episodes:   1,
		Mutation: evolve.Mutation{
			Step: thousandths / 1000, MinStep: thousandths / 10_000, MaxStep: thousandths / 100, InitialSD: thousandths / 1000,
			WeightLimit: 5, WeightRate: 1, AddNode: 0.03, AddLink: 0.3,
		},
		MBEANN: mbeann.Settings{Tournament: 20, Adaptation: 1},
		NEAT:   neat.DefaultSettings(),
		Surrogate: surrogate.Settings{
			WarmUp: min(20, weights/10), Infill: 20, Stagnation: 200, TrainingSet: 600,
			Generations: 4, Kappa: 1, RefitEvery: 10, FitSet: 300,
		},
		Relay:      relay.Defaults(p),
		Learning:   evolve.Learning{Rate: 0.003, ActorRate: 0.003, Discount: 0.99, Noise: 0.1, RewardScale: 0.005},
		Pruning:    neat.Pruning{Rate: 0.01, Threshold: 0.1, Additions: 5},
		Curriculum: Curriculum{Every: 10, Episodes: 100, Promote: 0.6},
	}
	if a := find(algorithm); a.family != nil && a.family.defaults != nil {
		a.family.defaults(a, p, &s)
	}
	return s
}
