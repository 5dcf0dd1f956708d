package samodel

import (
	"cmp"
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/strategy"
)

// guided says that the warm-up plays a start network, or else the task's baseline, and so never random actions.
func (s *search) guided() bool { return s.setup.Start != nil || s.setup.Problem.Baseline }

// warm says that so many episodes and steps are enough for a first model. A guide's first episode has no noise, and shows little.
func (s *search) warm(episodes, steps int) bool {
	if s.experienced() {
		return true
	} else if s.guided() {
		episodes--
	}
	return episodes >= s.warmUpEpisodes && steps >= s.warmUpSteps || episodes >= s.mostWarmUpEpisodes
}

func (s *search) askWarmUp(at strategy.Position) []evolve.Request {
	if s.experienced() && !s.guided() {
		return nil
	}
	p, start := s.setup.Problem, s.setup.Start
	player, requests := cmp.Or(start, netlist.New(p.Inputs, p.Outputs).Genome(nil)), make([]evolve.Request, s.learner.Parallel)
	for i := range requests {
		r, n := &requests[i], at.Evaluations+i
		if r.Genome = player; start == nil && p.Baseline {
			r.Policy = evolve.Baseline
		}
		switch {
		case !s.guided() && n%2 == 0:
			r.Explore = new(s.random)
		case !s.guided():
			r.Explore = new(s.lasting)
		case len(p.Limits) > 0 && s.fallback.Margins() == nil: // Nothing is known yet of the room for noise.
		case n > 0 && player.Shape.Wiring == genome.Rectified:
			r.Explore = new(s.aroundGuide)
		}
	}
	return requests
}

func (s *search) tellWarmUp(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	st, outcome := &s.state, strategy.Outcome{}
	if len(told.Results) > 0 {
		outcome.Population = s.store(told)
	}
	if told.Evaluations == 0 {
		s.recall()
	}
	for _, result := range told.Results {
		if !evolve.Failed(result) {
			st.WarmUp.Add(result.Fitness)
		}
	}
	// The guide, or a copy of it, is the first to be played as a controller, and so the one to beat.
	if told.Evaluations == 0 && s.guided() {
		g := s.setup.Start
		if g == nil {
			g = s.fallback.Copy(told.Results[:1])
		}
		if g != nil {
			st.Challenger = &candidate{Genome: g}
		}
	}
	switch {
	case !s.warm(told.Evaluations+len(told.Results), st.Fresh):
		return outcome, nil
	case s.fallback.Buffer().Rows == 0:
		s.fallBack()
		return outcome, nil
	case st.Challenger != nil:
		st.Phase = Infill
	default:
		st.Phase = Surrogate
	}
	return outcome, s.fit(ctx, told.Evaluations)
}
