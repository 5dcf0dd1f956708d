package samodel

import (
	"context"
	"errors"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// offlineRounds are the default budget on a model. More of them gain little.
const offlineRounds = 4

// Fitting returns how to fit a model once and for all to so many steps of a task.
func Fitting(spec envs.Spec, steps int, key rng.Key) dynamics.Fitting {
	f := constantsFor(evolve.ProblemOf(spec, true), 1).fitting(spec, steps, true, key)
	f.Insist = true
	return f
}

// Logged is what the method of that name returns of a task that is [envs.Spec.Modelled].
type Logged struct {
	// World is confined to the Episodes, which it was fitted to.
	World    *dynamics.World
	Episodes []*evolve.Transitions
	// Spans has the part of each action's range that those two take for the whole.
	Spans []netlist.Span
}

// offline is the search on a task that is itself a model. Episodes of that could teach nothing, so the
// controllers improve on the task's own model. Its data stay out of the state, and so out of the store.
type offline struct{ *search }

func newOffline(setup strategy.Setup) (strategy.Strategy, error) {
	s, err := newSearch(setup)
	if err != nil {
		return nil, err
	} else if setup.Start != nil {
		return nil, evolve.Refuse("start", "on logs a controller begins as a copy of the logged actions")
	}
	s.state.Phase, s.state.Length, s.modelChooses = Surrogate, s.spec().MaxSteps, true
	return offline{s}, nil
}

// Forecast counts its work in updates.
func (s offline) Forecast(budget int) strategy.Forecast {
	return strategy.Forecast{
		Stretches: []strategy.Stretch{strategy.Filling(string(Infill), budget, 1)}, LeastEvaluations: 1, Work: float64(s.firstUpdates + budget*s.updates(0)),
	}
}

// Ask implements [strategy.Strategy].
func (s offline) Ask(at strategy.Position) []evolve.Request {
	if s.state.Phase != Infill {
		return nil
	}
	return []evolve.Request{{Genome: s.state.Challenger.Genome, Seed: uint64(s.setup.Key.For("true episodes")), Episodes: 1}}
}

// Tell implements [strategy.Strategy].
func (s offline) Tell(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	st := &s.state
	task, ok := envs.As[interface{ Logged() Logged }](s.setup.Problem.Model)
	if !ok {
		return strategy.Outcome{}, errors.New("the task's model is not at hand")
	}
	logged := task.Logged()
	s.fallback.SetMargins(logged.Episodes)
	if s.fitted, s.spans = logged.World, logged.Spans; st.Phase != Infill {
		err := s.improve(ctx, told.Position)
		if err == nil && st.Phase == Fallback {
			err = errors.New("no controller could be learned: the numbers of the model overflow")
		}
		return strategy.Outcome{}, err
	}
	outcome := strategy.Outcome{Population: told.Score([]evolve.Member{{Genome: st.Challenger.Genome}}), Report: s.report(nil, st.Challenger.Imagined)}
	if !evolve.Failed(told.Results[0]) {
		if st.Incumbent = s.better(st.Incumbent, st.Challenger, 0); st.Incumbent == st.Challenger {
			outcome.Champion = &strategy.Claim{Exam: 1}
		}
	}
	s.followMargins(st.Challenger)
	st.Phase, st.Challenger = Surrogate, nil
	return outcome, nil
}
