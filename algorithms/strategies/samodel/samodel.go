// Package samodel is the algorithm sa-model: the loop of Komura et al., whose surrogate is a learned model of the simulator.
//
//	play a few episodes at random, or the baseline with noise           warmup.go
//	repeat
//		fit the model to all steps so far                               model.go
//		improve a network and a linear controller on the model          improve.go
//		play the better one, and keep it if it beats the incumbent      infill.go
//		if that has long brought nothing, begin the controllers anew    stagnation.go
//	until that has brought nothing either, and then go on with sa-dneat
//
// Where the task is only a model of recorded data, it improves the controllers on that: see offline.go.
package samodel

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/pathwise"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/strategy"
)

// The phases.
const (
	// WarmUp plays random actions, the start network or the task's baseline.
	WarmUp strategy.Phase = "warm-up"
	// Surrogate improves the controllers on the model, and plays nothing.
	Surrogate strategy.Phase = "surrogate"
	// Infill plays the best of them, and fits the model again.
	Infill strategy.Phase = "infill"
	// StagnationReset is a surrogate step that begins with new controllers.
	StagnationReset strategy.Phase = "stagnation-reset"
	// Fallback is any step of sa-dneat.
	Fallback strategy.Phase = "fallback"
)

// Algorithm is sa-model.
var Algorithm = strategy.Algorithm{
	Name: "sa-model", Summary: "for a dozen episodes: learns a model of the simulator, and improves a small controller on that", Version: 1,
	Phases: []strategy.Phase{WarmUp, Surrogate, Infill, StagnationReset, Fallback}, ScalesInputs: true, Exams: true, IgnoresPopulation: true,
	Offline: true,
	Budget: func(p evolve.Problem) (evaluations, steps int) {
		if p.Modelled != "" {
			return offlineRounds, 0
		}
		return sadneat.Algorithm.Budget(p)
	},
	Part: strategy.Part[strategy.Strategy]{
		Defaults: func(p evolve.Problem, s *strategy.Settings) {
			s.Sections["learner"], s.Sections["model"] = sadneat.Defaults(p), Defaults(p)
		},
		New: func(setup strategy.Setup) (strategy.Strategy, error) {
			if setup.Problem.Modelled != "" {
				return newOffline(setup)
			}
			return newSearch(setup)
		},
	},
}

type search struct {
	constants
	setup    strategy.Setup
	settings Settings
	// learner holds the settings that it shares with the fallback, whose buffer holds all steps.
	learner  sadneat.Settings
	fallback *sadneat.Search
	state    state
	// fitted is a cache: see [search.world].
	fitted *dynamics.World
	// spans is set only offline, where a candidate is rated just once: see [Logged.Spans].
	spans []netlist.Span
}

type state struct {
	Phase strategy.Phase
	// WarmUp follows the scores of that phase, and Length is that of the longer recent episodes.
	WarmUp scaling.Moments
	Length int
	// Fresh counts the steps that the controllers have not learned from.
	Fresh int

	Model dynamics.Model
	// Network and Linear are the two controllers that learn.
	Network, Linear *pathwise.Learner
	// The Challenger is played next, and the Incumbent is the best that has been played.
	Challenger, Incumbent *candidate
	// Misjudged holds the model's errors on the last challengers. Their median is taken for its bias.
	Misjudged  [3]float64
	Stagnation stagnation
	// Surprises holds how much nearer each limit the last challengers came than the model expected.
	Surprises [][]float64 `cbor:",omitempty"`
}

func newSearch(setup strategy.Setup) (*search, error) {
	fallback, err := sadneat.New(setup)
	if err != nil {
		return nil, err
	}
	s := &search{setup: setup, settings: strategy.Section[Settings](setup.Settings, "model"), learner: strategy.Section[sadneat.Settings](setup.Settings, "learner"), fallback: fallback}
	if s.constants, s.state.Phase = constantsFor(setup.Problem, s.learner.Effort), WarmUp; !modelled(setup.Problem) {
		s.state.Phase = Fallback
	}
	return s, s.settings.Validate()
}

// State implements [strategy.Strategy].
func (s *search) State() any { return []any{&s.state, s.fallback.State()} }

// Phase implements [strategy.Strategy].
func (s *search) Phase() strategy.Phase { return s.state.Phase }

// Ask implements [strategy.Strategy].
func (s *search) Ask(at strategy.Position) (requests []evolve.Request) {
	switch s.state.Phase {
	case Fallback:
		return s.fallback.Ask(at)
	case WarmUp:
		requests = s.askWarmUp(at)
	case Infill:
		requests = s.askInfill(at)
	}
	seeds := s.setup.Key.For("true episodes")
	for i := range requests {
		r := &requests[i]
		r.Seed, r.Episodes, r.Record, r.RecordFailure = uint64(seeds.At(at.Evaluations+i)), 1, true, s.learner.Robust
		s.fallback.Margins().Guard(r)
	}
	return requests
}

// Tell implements [strategy.Strategy].
func (s *search) Tell(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	switch s.state.Phase {
	case Fallback:
		return s.fallback.Tell(ctx, told)
	case WarmUp:
		return s.tellWarmUp(ctx, told)
	case Infill:
		return s.tellInfill(ctx, told)
	}
	return strategy.Outcome{}, s.improve(ctx, told.Position)
}

// store keeps a step's episodes, and returns its row of the curve.
func (s *search) store(told strategy.Told) []evolve.Member {
	steps, members := s.fallback.Store(told.Results), make([]evolve.Member, len(told.Requests))
	s.state.Fresh, s.state.Length = s.state.Fresh+steps, max(steps/len(members), s.state.Length*3/4, 1)
	for i, request := range told.Requests {
		members[i].Genome = request.Genome
	}
	return told.Score(members)
}

// Promote leaves the next stage of a curriculum to the fallback, since the model is of the last one.
func (s *search) Promote() {
	if s.state.Phase == Fallback {
		s.fallback.Promote()
	} else {
		s.fallBack()
	}
}
