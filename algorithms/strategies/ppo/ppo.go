// Package ppo is proximal policy optimisation (Schulman et al., 2017), for tasks whose steps are cheap.
//
//	repeat
//		play a round of steps, with noise on the actor's sums          play.go, episodes.go
//		rate each step against what the critic expected                rate.go
//		a few times over, in minibatches                               train.go
//			move the actor toward the better steps, but not far
//			fit the critic to the returns
//		narrow the noise a little                                      agent.go
//		now and then, play the actor's recent mean without noise       exam.go
//
// The actor's outputs are μ + σ·ε with ε ~ N(0, 1). The task takes the tanh of each, or for a choice the
// largest, so one Gaussian policy π serves every kind of action. With a step's advantage A, the actor climbs
//
//	min(ρ·A, clip(ρ, 1 ± 0.2)·A),   ρ = π(outputs)/π_old(outputs)
package ppo

import (
	"cmp"
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/strategy"
)

//go:generate go run ./gen

// The phases.
const (
	// Learning plays a round, and trains the networks on it.
	Learning strategy.Phase = "learning"
	// Exam plays a challenger for the champion's place.
	Exam strategy.Phase = "exam"
)

// Algorithm is ppo.
var Algorithm = strategy.Algorithm{
	Name: "ppo", Summary: "for the least CPU time on a fast simulator: one network learns by policy gradients", Version: 1,
	Phases: []strategy.Phase{Learning, Exam}, ScalesInputs: true, Exams: true, IgnoresPopulation: true, Budget: budget,
	Part: strategy.Part[strategy.Strategy]{Defaults: defaults, New: func(setup strategy.Setup) (strategy.Strategy, error) { return newSearch(setup) }},
}

// search is a trial of ppo.
type search struct {
	Settings
	learner sadneat.Settings
	setup   strategy.Setup
	state   state
	// played holds the last round's steps, whose memory the next one takes.
	played  []*onpolicy.Steps
	trainer *trainer
}

type state struct {
	// Agent is nil before the first step.
	Agent *agent
	// Seen sums the observations, and then the privileged values.
	Seen scaling.Sums
	// Paused has an entry for each unroll of a round.
	Paused []*evolve.Paused
	// Steps counts those of all rounds.
	Steps int
	// Score and Length are the means of recent episodes of the rounds, and Episodes counts all of those.
	Score, Length float64
	Episodes      int
	Exams         exams
}

func newSearch(setup strategy.Setup) (*search, error) {
	s := &search{Settings: strategy.Section[Settings](setup.Settings, "ppo"), learner: strategy.Section[sadneat.Settings](setup.Settings, "learner"), setup: setup}
	switch {
	case !setup.Problem.StepRewards:
		return nil, evolve.Refuse("algorithm", "it learns from each step, and this task only scores whole episodes")
	case setup.Start != nil:
		return nil, evolve.Refuse("start", "ppo trains layers of its own, and cannot begin from a network")
	}
	err := cmp.Or(s.validate(setup.Problem), s.learner.Validate())
	for err == nil && s.Width > 16 && leastKept*float64(s.denseLinks()) > float64(s.learner.Links) {
		s.Width -= 16
	}
	return s, err
}

func (s *search) denseLinks() int {
	return (s.setup.Problem.Inputs + s.Width + s.setup.Problem.Outputs) * s.Width
}

// State implements [strategy.Strategy].
func (s *search) State() any { return &s.state }

// Phase implements [strategy.Strategy].
func (s *search) Phase() strategy.Phase {
	if s.state.Exams.Challenger != nil {
		return Exam
	}
	return Learning
}

// Ask implements [strategy.Strategy].
func (s *search) Ask(at strategy.Position) []evolve.Request {
	switch {
	case s.Phase() == Exam:
		return s.askExam()
	case s.Lanes == 0:
		return s.askEpisodes(at)
	}
	return s.askUnrolls(at)
}

// Tell implements [strategy.Strategy].
func (s *search) Tell(ctx context.Context, told strategy.Told) (outcome strategy.Outcome, err error) {
	if s.Phase() == Exam {
		return s.markExam(told), nil
	}
	st, a := &s.state, s.agent()
	st.Agent = a
	// The inputs of the first round had no scale yet, so it only measures that.
	if scaled := st.Seen.Count > 0; s.collect(told) && scaled {
		if outcome.Report, err = s.learn(ctx, told); err != nil {
			return outcome, err
		}
	}
	newest := a.controller(a.Mean, s.scaling())
	if s.challenge(newest); s.fits(newest) {
		outcome.Newest = newest
	}
	if s.Phase() == Exam {
		st.Exams.Report, outcome.Report = outcome.Report, nil // The exam ends this round.
	} else {
		outcome.Population = []evolve.Member{{Genome: newest, Fitness: st.Score}}
	}
	return outcome, nil
}

// Forecast implements [strategy.Forecaster].
func (s *search) Forecast(budget int) strategy.Forecast {
	width, exam := cmp.Or(s.Lanes/onpolicy.Lanes, s.roundEpisodes()), s.examEpisodes()
	exams := max(exam, int(float64(budget)*s.learner.Exams))
	f := strategy.Forecast{
		Stretches:        []strategy.Stretch{strategy.Filling(string(Learning), max(1, budget-exams), width), strategy.Filling(string(Exam), exams, exam)},
		LeastEvaluations: 2*width + exam, LeastSteps: 2 * s.Round, Unrolls: s.Lanes > 0,
	}
	if s.denseLinks() > s.learner.Links {
		f.LeastSteps = max(f.LeastSteps, s.Horizon)
	}
	return f
}

func (s *search) learn(ctx context.Context, told strategy.Told) (*strategy.Report, error) {
	a := s.state.Agent
	if s.trainer == nil {
		s.trainer = newTrainer(a, s.setup.Pool, s.Settings, s.learner)
	}
	if pruneFrom := s.Horizon / 3; a.Actor.Goal == 0 && a.Actor.Links > s.learner.Links && s.state.Steps >= pruneFrom {
		// It ends early enough for an exam to fall within the horizon.
		a.Actor.Aim(s.learner.Links, s.trainer.updates(s.Horizon/2))
	}
	rating := s.trainer.rate(a, s.played)
	age := float64(s.state.Steps) / float64(s.Horizon)
	moved, err := s.trainer.train(ctx, a, age, s.setup.Key.For("minibatches").At(told.Evaluations))
	a.steerRate(moved, age)
	a.average(float64(s.state.Steps) / float64(s.Round))
	spread := a.narrow(s.Spread, age, rating.bySpread)
	return &strategy.Report{Figures: map[string]float64{"spread": spread, "actor_rate": a.Rate, "critic_error": rating.criticError}}, err
}
