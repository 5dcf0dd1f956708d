package ppo

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/algorithms/strategy"
)

// criticInputs counts the observation and, where lanes show them, the privileged values.
func (s *search) criticInputs() int {
	if s.Lanes == 0 {
		return s.setup.Problem.Inputs
	}
	return s.setup.Problem.Inputs + s.setup.Problem.Privileged
}

func (s *search) scaling() *genome.Scaling {
	inputs := cmp.Or(s.state.Seen.Scaling(), scaling.None(s.criticInputs()))
	inputs.Clip = largestInput
	return inputs
}

func (s *search) seed(at strategy.Position, i int) uint64 {
	return uint64(s.setup.Key.For("episodes").At(at.Evaluations + 1 + i))
}

// askUnrolls returns a round in which the lanes go on from where the last one left them.
func (s *search) askUnrolls(at strategy.Position) []evolve.Request {
	a, scaling := s.agent(), s.scaling()
	actor, requests := a.controller(a.Actor.Weights, scaling), make([]evolve.Request, s.Lanes/onpolicy.Lanes)
	for i := range requests {
		unroll := &evolve.Unroll{Steps: s.Round / s.Lanes, Shape: a.Actor.Shape, Weights: a.Actor.Weights, Scaling: scaling, Spread: a.spread()}
		if i < len(s.state.Paused) {
			unroll.From = s.state.Paused[i]
		}
		if i < len(s.played) {
			unroll.Spare = *s.played[i]
		}
		requests[i] = evolve.Request{Genome: actor, Seed: s.seed(at, i), Unroll: unroll}
	}
	return requests
}

// collect takes in a round, and says whether it has steps to learn from.
func (s *search) collect(told strategy.Told) bool {
	st := &s.state
	s.played = s.played[:0]
	if s.Lanes == 0 {
		s.collectEpisodes(told.Results)
	} else {
		st.Paused = make([]*evolve.Paused, len(told.Results))
	}
	st.Seen.Add(told.Results, s.criticInputs())
	for i, result := range told.Results {
		st.Steps += result.Steps
		if u := result.Unrolled; u != nil {
			s.played, st.Paused[i] = append(s.played, &u.Steps), &u.Paused
			st.Seen.Merge(u.Observed)
			for _, score := range u.Scores {
				st.noteScore(score)
			}
		}
	}
	return len(s.played) > 0
}

// recentEpisodes is about how many the running means cover.
const recentEpisodes = 20

func (st *state) noteScore(score float64) {
	st.Episodes++
	st.Score = math.FMA(1/float64(min(st.Episodes, recentEpisodes)), score-st.Score, st.Score)
}
