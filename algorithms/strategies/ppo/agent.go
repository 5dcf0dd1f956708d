package ppo

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/prune"
	"github.com/evolane/evolane/exact"
)

// agent is all that learns.
type agent struct {
	Actor *prune.Network
	// Mean is that of the actor's recent weights, which is free of their jitter.
	Mean dense.Vector
	// Rate is the actor's, and LogSpread has ln σ for each of its outputs.
	Rate      float64
	LogSpread []float64

	Critic dense.Network
	// A state's value is ValueMean + ValueDeviation·(the critic's output).
	ValueMean, ValueDeviation float64
	// Cost is that of a step which fails or passes a limit, in units of a step's reward.
	Cost float64
}

// agent returns the state's, or else a new one, whose actor does nothing.
func (s *search) agent() *agent {
	if s.state.Agent != nil {
		return s.state.Agent
	}
	p, key := s.setup.Problem, s.setup.Key
	actor := dense.Shape{Sizes: []int{p.Inputs, s.Width, s.Width, p.Outputs}}
	critic := dense.Shape{Sizes: []int{s.criticInputs(), criticWidth, criticWidth, 1}}
	weights := actor.Random(key.For("actor"), 0.01)
	biases := actor.Layer(weights, actor.Layers()-1).Row(s.Width)
	for i, low := range p.Actions.Low {
		if width := p.Actions.High[i] - low; p.Idle != nil && width > 0 {
			biases[i] = float32(min(max(sumOf((p.Idle[i]-low)/width), -1), 1))
		}
	}
	return &agent{
		Actor: prune.New(actor, weights), Mean: slices.Clone(weights),
		Rate: firstRate, LogSpread: slices.Repeat([]float64{exact.Log(s.Spread)}, p.Outputs),
		Critic: dense.NewNetwork(critic, critic.Random(key.For("critic"), 0.1)), Cost: 1,
	}
}

func (a *agent) spread() []float32 {
	spread := make([]float32, len(a.LogSpread))
	for i, log := range a.LogSpread {
		spread[i] = float32(exact.Exp(log))
	}
	return spread
}

// narrow sets the spreads' geometric mean by the trial's age in horizons, and returns it. Left to its own gradient, it
// would fall before a robot had found anything better than standing still. The gradient only shares it out among the outputs.
func (a *agent) narrow(first, age float64, gradient []float64) float64 {
	common, mean := max(first/math.Sqrt(1+age), leastSpread), 0.0
	for i, g := range gradient {
		a.LogSpread[i] = math.FMA(0.5, g, a.LogSpread[i])
		mean += a.LogSpread[i] / float64(len(gradient))
	}
	for i, log := range a.LogSpread {
		a.LogSpread[i] = math.FMA(spreadKeep, min(max(log-mean, -1), 1), exact.Log(common))
	}
	return common
}

// steerRate takes the divergence of the last round's policy from the one before.
func (a *agent) steerRate(moved, age float64) {
	factor := min(max(math.Sqrt(math.Sqrt(divergence/math.Sqrt(1+age)/moved)), 0.7), 1.2)
	a.Rate = min(max(a.Rate*factor, leastRate), topRate)
}

// average takes in the actor after so many rounds.
func (a *agent) average(rounds float64) {
	a.Mean.Approach(a.Actor.Weights, float32(1/min(max(rounds/8, 1), meanRounds)))
	a.Mean.Mask(a.Actor.Kept)
}

// controller returns the actor, with some weights, as a network that takes raw observations.
func (a *agent) controller(weights dense.Vector, scaling *genome.Scaling) *genome.Genome {
	return a.wire(netlist.New(a.Actor.Shape.Sizes[0], len(a.LogSpread)), weights, scaling)
}

// explorer returns the actor with further outputs for its spreads, as [evolve.Explore] reads them.
func (a *agent) explorer(scaling *genome.Scaling) *genome.Genome {
	n := netlist.New(a.Actor.Shape.Sizes[0], 2*len(a.LogSpread))
	for i, log := range a.LogSpread {
		n.SetOutput(len(a.LogSpread)+i, sumOf((log+5)/7), nil)
	}
	return a.wire(n, a.Actor.Weights, scaling)
}

func (a *agent) wire(n *netlist.Netlist, weights dense.Vector, scaling *genome.Scaling) *genome.Genome {
	inputs := make([]int, a.Actor.Shape.Sizes[0])
	for i := range inputs {
		inputs[i] = i
	}
	n.Layers(a.Actor.Shape, weights, inputs)
	return n.Genome(&genome.Scaling{Shift: scaling.Shift[:len(inputs)], Scale: scaling.Scale[:len(inputs)], Clip: scaling.Clip})
}
