package generational

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/exact/rng"
)

// Breeder holds an evolver and its generations, for any strategy that is built on one.
type Breeder struct {
	Evolver evolve.Evolver
	Generations
	setup strategy.Setup
}

// Generations is a breeder's state.
type Generations struct {
	// Population has true fitness. Pending waits for it.
	Population, Pending []evolve.Member
	// Bred counts the calls to the evolver.
	Bred int
}

// maxFirstWeights bounds a first generation to about a gigabyte.
const maxFirstWeights = 100_000_000

// NewBreeder returns a breeder that has bred nothing yet.
func NewBreeder(setup strategy.Setup, evolver strategy.Part[evolve.Evolver]) (*Breeder, error) {
	if err := evolve.Within("population", setup.Population, 2, strategy.MaxPopulation); err != nil {
		return nil, err
	}
	if p := setup.Problem; float64(p.Inputs)*float64(p.Outputs)*float64(setup.Population) > maxFirstWeights {
		return nil, evolve.Refuse("population", "%d networks of %d inputs and %d outputs have more than %d weights",
			setup.Population, p.Inputs, p.Outputs, maxFirstWeights)
	}
	e, err := evolver.New(setup)
	if err != nil {
		return nil, err
	}
	return &Breeder{Evolver: e, setup: setup}, nil
}

// State returns the generations and the evolver's own state.
func (b *Breeder) State() any { return []any{&b.Generations, b.Evolver.State()} }

// Breed returns what next makes of a scored generation, or the first generation if there is none.
func (b *Breeder) Breed(scored []evolve.Member, next func(rng.Key, []evolve.Member) []evolve.Member) []evolve.Member {
	b.Bred++
	key := b.setup.Key.For("breeding").At(b.Bred)
	if len(scored) == 0 {
		return b.Evolver.First(key, b.setup.Start)
	}
	return next(key, evolve.Penalised(scored))
}

// Requests returns the evaluations of the pending members.
func (b *Breeder) Requests(at strategy.Position) []evolve.Request {
	requests := b.setup.Requests(at, b.Pending)
	if preparer, ok := b.Evolver.(evolve.Preparer); ok {
		for i := range requests {
			preparer.Prepare(&requests[i])
		}
	}
	return requests
}

// Score gives the pending members their true fitness, as the outcome's population.
func (b *Breeder) Score(told strategy.Told) strategy.Outcome {
	outcome := told.Generation(told.Score(b.Pending))
	outcome.Species, b.Pending = b.Evolver.Species(), nil
	return outcome
}
