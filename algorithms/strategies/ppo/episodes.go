package ppo

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/exact"
)

// roundEpisodes returns how many whole episodes make about a round.
func (s *search) roundEpisodes() int {
	length := cmp.Or(s.state.Length, float64(s.setup.Problem.MaxSteps))
	return max(int(math.Ceil(float64(s.Round)/max(length, 1))), s.learner.Parallel)
}

// askEpisodes returns a round of whole episodes, for a simulator that cannot pause them.
func (s *search) askEpisodes(at strategy.Position) []evolve.Request {
	explorer, requests := s.agent().explorer(s.scaling()), make([]evolve.Request, s.roundEpisodes())
	for i := range requests {
		requests[i] = evolve.Request{
			Genome: explorer, Seed: s.seed(at, i), Episodes: 1, Explore: &evolve.Explore{Scale: 1, Deviations: true},
			Observe: true, Record: true, RecordFailure: true,
		}
	}
	return requests
}

// collectEpisodes lays the episodes end to end, and cuts that into lanes. The last few steps fill no block, and are left out.
func (s *search) collectEpisodes(results []evolve.Result) {
	st, p, total := &s.state, s.setup.Problem, 0
	var episodes []*evolve.Transitions
	for _, result := range results {
		if t := result.Transitions; t != nil {
			episodes, total = append(episodes, t), total+t.Steps()
		}
		if !evolve.Failed(result) {
			st.noteScore(result.Fitness)
		}
	}
	st.Length = float64(total) / float64(len(results))
	blocks := total / onpolicy.Lanes
	if blocks == 0 {
		return
	}
	steps, scaling, n := &onpolicy.Steps{}, s.scaling(), 0
	steps.Reset(blocks, p.Inputs, p.Outputs)
	place := func(n int) int { return n%blocks*onpolicy.Lanes + n/blocks }
	for _, t := range episodes {
		for k := 0; k < t.Steps() && n < len(steps.Rewards); k, n = k+1, n+1 {
			j, last := place(n), k == t.Steps()-1
			setState(steps, j, scaling, t.Observations[k*p.Inputs:])
			for i, y := range t.Outputs[k*p.Outputs:][:p.Outputs] {
				onpolicy.Block(steps.Noise, p.Outputs, j/onpolicy.Lanes).Row(i)[j%onpolicy.Lanes] = float32(sumOf(y))
			}
			if limits := len(p.Limits); limits > 0 && slices.Max(t.Excess[k*limits:][:limits]) > 0 {
				steps.Violations = append(steps.Violations, int32(j))
			}
			switch steps.Rewards[j] = t.Rewards[k]; {
			case last && t.Failed:
				steps.Next[j] = onpolicy.Failed
			case last && t.Terminated || slices.Contains(t.Boundaries, k):
				steps.Next[j] = onpolicy.Ended
			case last || n+1 == len(steps.Rewards):
				steps.Next[j] = int32(steps.AddState())
				setState(steps, int(steps.Next[j]), scaling, t.Observations[(k+1)*p.Inputs:])
			default:
				steps.Next[j] = int32(place(n + 1))
			}
		}
	}
	st.Agent.separateNoise(steps)
	s.played = append(s.played, steps)
}

func setState(steps *onpolicy.Steps, j int, scaling *genome.Scaling, observation []float64) {
	block := steps.State(j / onpolicy.Lanes)
	for i := range block.Rows {
		block.Row(i)[j%onpolicy.Lanes] = float32(scaling.Input(i, observation[i]))
	}
}

// sumOf returns the sum at which an output node has a value.
func sumOf(output float64) float64 {
	output = min(max(output, 1e-15), 1-1e-15)
	return exact.Log(output/(1-output)) / 2
}

// separateNoise takes steps whose Noise holds the sums that acted, and splits those into the actor's means and the noise.
func (a *agent) separateNoise(steps *onpolicy.Steps) {
	pass, spread := dense.NewPass(a.Actor.Shape, onpolicy.Lanes), a.spread()
	for b := range steps.Blocks() {
		means, noise := onpolicy.Block(steps.Means, steps.Outputs, b), onpolicy.Block(steps.Noise, steps.Outputs, b)
		pass.Inputs().SetColumns(0, steps.State(b))
		means.SetColumns(0, pass.Forward(a.Actor.Weights))
		for at, μ := range means.Data {
			noise.Data[at] = (noise.Data[at] - μ) / spread[at/onpolicy.Lanes]
		}
	}
}
