package trial

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// measuredEpisodes see a few starts and set points, and cost little even on a slow simulator.
const measuredEpisodes = 8

func idle(p evolve.Problem) *genome.Genome { return netlist.New(p.Inputs, p.Outputs).Genome(nil) }

// planMeasurement acts at random, and slowly enough for a sluggish plant to follow.
func (t *Trial) planMeasurement() []evolve.Request {
	g, seeds := idle(t.config.Problem), t.config.Key().For("measurement")
	requests := make([]evolve.Request, measuredEpisodes)
	for i := range requests {
		requests[i] = evolve.Request{Genome: g, Seed: uint64(seeds.At(i)), Episodes: 1, Observe: true, Explore: &evolve.Explore{Scale: 1, Correlation: 0.9}}
	}
	return requests
}

func (t *Trial) applyMeasurement(requests []evolve.Request, results []evolve.Result) logbook.Step {
	step := t.log(requests, results)
	var seen scaling.Sums
	seen.Add(results, t.config.Problem.Inputs)
	t.state.Measuring, t.state.Scaled = false, idle(t.config.Problem)
	t.state.Scaled.Scaling = seen.Scaling()
	return step
}

// scaled returns a strategy's genome as it is run: with the trial's scaling, unless it has its own.
func (t *Trial) scaled(g *genome.Genome) *genome.Genome {
	if t.state.Scaled == nil || g.Scaling != nil || t.state.Scaled.Scaling == nil {
		return g
	}
	scaled := *g
	scaled.Scaling = t.state.Scaled.Scaling
	return &scaled
}
