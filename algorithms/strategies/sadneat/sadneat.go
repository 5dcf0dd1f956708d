// Package sadneat is the algorithm sa-dneat. Critics that learn from every transition of
// a trial stand in for the simulator, weights learn by their gradient, structure is
// pruned and regrown, and true episodes decide which network is the champion.
//
//	play at random until there is something to learn from     warmup.go
//	repeat
//		play the actor with noise, and store every step       practice.go
//		train it by SAC, and distil it into a small student   agent.go
//		now and then, race the student against the champion   exam.go
//		if the scores have stalled, go on with another line   line.go
package sadneat

import (
	"cmp"
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/margin"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/race"
	"github.com/evolane/evolane/algorithms/strategy"
)

// The phases.
const (
	// WarmUp plays random actions, the start network or the task's baseline.
	WarmUp strategy.Phase = "warm-up"
	// Learning plays a line's actor with noise, and then trains its networks.
	Learning strategy.Phase = "learning"
	// Exam plays a challenger for the champion's place, and trains on those episodes too.
	Exam strategy.Phase = "exam"
	// Study trains without new episodes, as when a new line catches up.
	Study strategy.Phase = "study"
	// Mutation plays a generation of the line that needs no gradient.
	Mutation strategy.Phase = "mutation"
)

const defaultSteps = 100_000

// Algorithm is sa-dneat.
var Algorithm = strategy.Algorithm{
	Name: "sa-dneat", Summary: "for the fewest episodes: critics learn from every step, and pruned networks sit exams", Version: 1,
	Phases: []strategy.Phase{WarmUp, Learning, Exam, Study, Mutation}, ScalesInputs: true, Exams: true, IgnoresPopulation: true,
	Budget: func(evolve.Problem) (evaluations, steps int) { return defaultSteps, defaultSteps },
	Part: strategy.Part[strategy.Strategy]{
		Defaults: func(p evolve.Problem, s *strategy.Settings) { s.Sections["learner"] = Defaults(p) },
		New:      func(setup strategy.Setup) (strategy.Strategy, error) { return New(setup) },
	},
}

// Search is a trial of sa-dneat.
type Search struct {
	constants
	setup     strategy.Setup
	settings  Settings
	traits    []traits
	state     state
	workspace workspace
}

type state struct {
	Buffer experience.Buffer
	// Warm says that the warm-up is over, and Random follows its episodes.
	Warm   bool
	Random returns
	// Demonstrated says that the task's baseline has played its first episodes.
	Demonstrated bool
	// Inherited says that it took over from another search.
	Inherited bool
	Lines     []line
	Turns     turns
	// Incumbent is the champion, and Holder the line that made it.
	Incumbent race.Incumbent
	Holder    int
	// Exam is the one under way, and Wait counts down the steps to the next.
	Exam *exam
	Wait int
}

// New returns a search at its start. Its settings are the section "learner".
func New(setup strategy.Setup) (*Search, error) {
	p, settings := setup.Problem, strategy.Section[Settings](setup.Settings, "learner")
	switch start := setup.Start; {
	case !p.StepRewards:
		return nil, evolve.Refuse("algorithm", "it learns from each step, and this task only scores whole episodes")
	case size(p) > mostValues:
		return nil, evolve.Refuse("algorithm", "it takes up to %d observations and outputs, and this task has %d", mostValues, size(p))
	case start != nil:
		if err := setup.CheckStart(start.Shape.Wiring, min(max(start.Shape.Outputs, p.Outputs), 2*p.Outputs)); err != nil {
			return nil, err
		}
	}
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	s := &Search{constants: constantsFor(p, settings, setup.Start != nil || p.Baseline), setup: setup, settings: settings, traits: lineage(p, settings)}
	layout := &s.state.Buffer.Layout
	if *layout = (experience.Layout{Observations: p.Inputs, Actions: actionsOf(p), Robust: settings.Robust, Limits: len(p.Limits)}); size(p) <= mostRemembered {
		layout.Memory = memory.Fading(p.Inputs, layout.Actions.Continuous, 0, 0.6, 0.9)
	}
	s.state.Lines = make([]line, len(s.traits))
	s.examineFirst(s.first())
	return s, nil
}

// State implements [strategy.Strategy].
func (s *Search) State() any { return &s.state }

// Phase implements [strategy.Strategy].
func (s *Search) Phase() strategy.Phase {
	switch l := s.line(); {
	case !s.state.Warm:
		return WarmUp
	case l.Agent != nil && l.Agent.owes():
		return Study
	case s.state.Exam != nil:
		return Exam
	case l.Mutants != nil:
		return Mutation
	}
	return Learning
}

func episode(g *genome.Genome, seed uint64) evolve.Request {
	return evolve.Request{Genome: g, Seed: seed, Episodes: 1}
}

// Ask implements [strategy.Strategy].
func (s *Search) Ask(at strategy.Position) []evolve.Request {
	requests := s.ask(at)
	for i := range requests {
		requests[i].Record, requests[i].RecordFailure = true, s.settings.Robust
		s.Margins().Guard(&requests[i])
	}
	return requests
}

func (s *Search) ask(at strategy.Position) []evolve.Request {
	exam, _ := s.examRequests()
	switch phase := s.Phase(); {
	case phase == Study:
		return nil
	case phase == Mutation:
		return s.mutants().Ask(s.setup.Key.For("episodes").At(at.Evaluations))
	case phase != WarmUp || !s.guided():
		return s.practice(at, exam)
	case exam == nil:
		return s.askBaseline(at)
	}
	return exam
}

// Tell implements [strategy.Strategy].
func (s *Search) Tell(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	st, phase := &s.state, s.Phase()
	exam, challengers := s.examRequests()
	outcome := strategy.Outcome{Population: s.players(told, phase)}

	steps := s.Store(told.Results)
	s.notePractice(phase, told.Requests[len(exam):], told.Results[len(exam):])
	if exam != nil {
		outcome.Champion = s.markExam(told, len(exam), challengers)
	} else if s.demonstrating() {
		s.examineCopy(told.Results)
	}

	if !st.Warm {
		if st.Exam != nil {
			outcome.Newest = st.Exam.Challenger
		}
		s.warmUp()
		return outcome, nil
	}
	if a := s.line().Agent; a != nil {
		if err := s.learn(ctx, a, steps); err != nil {
			return outcome, err
		}
	}
	outcome.Report = s.report()
	s.takeTurns(steps)
	s.found(told.Evaluations)
	outcome.Newest = s.challenge(told.Steps + steps)
	return outcome, nil
}

// Store adds the episodes to the buffer, and returns the number of their steps.
func (s *Search) Store(results []evolve.Result) (steps int) {
	for _, result := range results {
		steps += result.Steps
	}
	episodes := s.episodesOf(results)
	s.state.Buffer.Add(episodes)
	s.SetMargins(episodes)
	return steps
}

// SetMargins takes them from some episodes, unless earlier ones have given them, and notes how the excess moves.
func (s *Search) SetMargins(episodes []*evolve.Transitions) {
	if s.Margins() == nil {
		s.state.Incumbent.Margins = margin.New(episodes, s.setup.Problem.Baseline)
	}
	s.Margins().Note(episodes)
}

// Margins returns those from the task's limits. They are nil without limits, and until some steps are stored.
func (s *Search) Margins() *margin.Margins { return s.state.Incumbent.Margins }

func (s *Search) episodesOf(results []evolve.Result) (episodes []*evolve.Transitions) {
	for _, result := range results {
		if t := result.Transitions; s.state.Buffer.Layout.Fits(t) && t.Failed == evolve.Failed(result) {
			episodes = append(episodes, result.Transitions)
		}
	}
	return episodes
}

// Promote has the champion earn its place again on the new stage.
func (s *Search) Promote() {
	s.examineFirst(cmp.Or(s.state.Incumbent.Genome, s.first()))
	for i := range s.state.Lines {
		s.state.Lines[i].Returns = returns{}
	}
	s.state.Turns.Idle = 0
}
