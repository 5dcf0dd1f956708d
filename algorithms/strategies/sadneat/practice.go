package sadneat

import (
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
)

// practice fills a step with noisy episodes of the actor, or in the warm-up of the first network.
func (s *Search) practice(at strategy.Position, requests []evolve.Request) []evolve.Request {
	width := s.settings.Parallel
	if len(requests) == 0 {
		width = max(width, s.width(at))
	}
	if len(requests) >= width || s.line().Mutants != nil {
		return requests
	}
	player := s.first()
	if s.state.Warm {
		player = s.line().Agent.explorer(&s.state.Buffer)
	}
	for n := at.Evaluations + len(requests); len(requests) < width; n++ {
		request := episode(player, uint64(s.setup.Key.For("episodes").At(n)))
		request.Explore = s.exploration(n%2 == 1)
		requests = append(requests, request)
	}
	return requests
}

// exploration returns the noise of an episode. Lasting noise finds rewards that lie many like actions away.
func (s *Search) exploration(lasting bool) *evolve.Explore {
	switch start := s.setup.Start; {
	case s.state.Warm && lasting && s.traits[s.state.Turns.Line].restless:
		return new(s.restless)
	case s.state.Warm:
		return &evolve.Explore{Scale: 1, Deviations: true}
	case start != nil && start.Shape.Wiring != genome.Rectified:
		return nil
	case start != nil:
		return new(s.aroundStart)
	case lasting:
		return new(s.lasting)
	}
	return new(s.random)
}

// width returns the number of episodes between two spells of learning. They grow to a
// fiftieth of the trial, since one more episode changes little by then.
func (s *Search) width(at strategy.Position) int {
	f := s.state.Random
	// A later line has studied the others' steps, so its episodes may be far longer than random ones.
	if s.line().Returns.Episodes > 0 || s.state.Turns.Line > 0 {
		f = s.line().Returns
	}
	if f.Episodes == 0 {
		return 1
	}
	return max(1, min(min(max(at.Steps/50, 100), 2000)/max(int(f.Length), 1), 2*f.Episodes, 250))
}

// players returns a step's row of the curve. The parent stands for the mutants, which share episodes.
func (s *Search) players(told strategy.Told, phase strategy.Phase) []evolve.Member {
	members := make([]evolve.Member, len(told.Requests))
	for i, request := range told.Requests {
		if members[i].Genome = request.Genome; phase == Mutation {
			members[i].Genome = s.line().Mutants.Parent
		}
	}
	return told.Score(members)
}

// notePractice takes in the episodes that are no exam's.
func (s *Search) notePractice(phase strategy.Phase, requests []evolve.Request, results []evolve.Result) {
	f, results := &s.line().Returns, slices.Clone(results)
	if phase == WarmUp {
		f = &s.state.Random
	}
	haste := 1
	if f.Level > s.state.Incumbent.Score().Fitness {
		haste = s.haste
	}
	for i, result := range results {
		if phase != WarmUp {
			s.Margins().Follow(result.Safety)
		}
		s.state.Wait -= haste * max(result.Steps, 1)
		if results[i].Failed = evolve.Failed(result); !results[i].Failed {
			f.note(result, s.pace/8)
		}
	}
	if phase == Mutation {
		mutants := s.mutants()
		mutants.Tell(requests, results)
		s.line().Mutants = &mutants.State
	}
}
