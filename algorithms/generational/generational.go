// Package generational is the plainest strategy: an evolver breeds a generation,
// all of it is evaluated, and the evolver breeds the next from that.
package generational

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Algorithm returns the algorithm that runs an evolver on true fitness alone.
func Algorithm(name, summary string, version int, evolver strategy.Part[evolve.Evolver]) strategy.Algorithm {
	return strategy.Algorithm{Name: name, Summary: summary, Version: version, SharesSeeds: true, Part: strategy.Part[strategy.Strategy]{
		Defaults: evolver.Defaults,
		New: func(setup strategy.Setup) (strategy.Strategy, error) {
			breeder, err := NewBreeder(setup, evolver)
			return generations{breeder}, err
		},
	}}
}

type generations struct{ *Breeder }

func (generations) Phase() strategy.Phase { return strategy.Evolution }

func (g generations) Ask(at strategy.Position) []evolve.Request {
	if len(g.Pending) == 0 {
		g.Pending = g.Breed(g.Population, g.Evolver.Next)
	}
	return g.Requests(at)
}

func (g generations) Tell(_ context.Context, told strategy.Told) (strategy.Outcome, error) {
	outcome := g.Score(told)
	g.Population = outcome.Population
	return outcome, nil
}

// Promote uses the old stage's fitness one last time, to breed.
func (g generations) Promote() {
	g.Pending = g.Breed(g.Population, g.Evolver.Next)
	g.Evolver.Forget()
}
