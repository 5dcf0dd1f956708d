package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
)

type climbSettings struct {
	Step float64 `json:"step" help:"standard deviation of a mutation"`
}

func init() {
	trial.Register(strategy.Algorithm{
		Name: "hill-climb", Summary: "mutants of the last generation's best", Version: 1,
		Part: strategy.Configured("climb", climbSettings{Step: 0.2}, func(s climbSettings, setup strategy.Setup) (strategy.Strategy, error) {
			shape := genome.Dense(genome.FeedForward, setup.Problem.Inputs, setup.Problem.Outputs)
			first := &genome.Genome{Shape: shape, Values: make([]float64, len(shape.Nodes)+len(shape.Links))}
			c := &climb{setup: setup, step: s.Step, parent: evolve.Member{Genome: cmp.Or(setup.Start, first)}}
			return c, cmp.Or(evolve.Within("climb.step", s.Step, 0, 10), setup.CheckStart(shape.Wiring, shape.Outputs))
		}),
	})
}

type climb struct {
	setup    strategy.Setup
	step     float64
	parent   evolve.Member
	children []evolve.Member // Ask makes them again after a restore.
}

func (c *climb) Phase() strategy.Phase { return strategy.Evolution }
func (c *climb) State() any            { return &c.parent }

func (c *climb) Ask(at strategy.Position) []evolve.Request {
	random := c.setup.Key.For("mutation").At(at.Rows).Stream()
	c.children = make([]evolve.Member, c.setup.Population)
	for i := range c.children {
		child := *c.parent.Genome
		child.Values = slices.Clone(child.Values)
		for j := range child.Values {
			child.Values[j] += float64(c.step * random.Normal()) // The conversion keeps some CPUs from fusing the two.
		}
		c.children[i] = evolve.Member{Genome: &child, Parents: [2]int{c.parent.Number}}
	}
	return c.setup.Requests(at, c.children)
}

func (c *climb) Tell(_ context.Context, told strategy.Told) (strategy.Outcome, error) {
	scored := told.Score(c.children)
	c.parent = evolve.Ranked(scored)[0]
	outcome := told.Generation(scored)
	outcome.Report = &strategy.Report{Figures: map[string]float64{"parent_fitness": c.parent.Fitness}}
	return outcome, nil
}
