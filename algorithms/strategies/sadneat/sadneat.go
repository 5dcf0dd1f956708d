// Package sadneat is the algorithm sa-dneat. Critics that learn from every transition of
// a trial stand in for the simulator, weights learn by their gradient, structure is
// pruned and regrown, and true episodes decide which network is the champion.
//
// This file has the order of a trial's steps. Lines, which differ in horizon, memory and
// exploration, are in line.go, a line's networks in learning.go, and exams in exam.go.
package sadneat

import (
	"context"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/algorithms/strategy"
)

// The phases.
const (
	// WarmUp plays random actions, the start network or the task's baseline.
	WarmUp strategy.Phase = "warm-up"
	// Learning plays a line's actor with noise, and then trains its networks.
	Learning strategy.Phase = "learning"
	// Exam plays a challenger for the title, and trains on those episodes too.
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
		New:      begin,
	},
}

type search struct {
	setup    strategy.Setup
	settings Settings
	traits   []traits
	state    state
	room     classroom
}

type state struct {
	Replay experience.Replay
	// Warm says that the warm-up is over, and Random is its form.
	Warm   bool
	Random form
	Lines  []line
	Turns  turns
	Title  title
	// Exam is the one under way, and Wait counts down the steps to the next.
	Exam *exam
	Wait int
	// Shown says that the task's baseline has played its first episodes.
	Shown bool `cbor:",omitempty"`
}

func begin(setup strategy.Setup) (strategy.Strategy, error) {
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
	actions := experience.ActionsOf(p.Actions)
	if actions.Outputs() != p.Outputs {
		actions = experience.Actions{Continuous: p.Outputs}
	}
	s := &search{setup: setup, settings: settings, traits: lineage(p, settings)}
	s.state.Replay.Layout = experience.Layout{Observations: p.Inputs, Actions: actions, Memory: size(p) <= mostRemembered}
	s.state.Lines = make([]line, len(s.traits))
	s.examineFirst(s.first())
	return s, nil
}

// first returns the start network, or else one without links, whose actions are in the middle of their range.
func (s *search) first() *genome.Genome {
	if s.setup.Start != nil {
		return s.setup.Start
	}
	return newSketch(s.setup.Problem.Inputs, s.setup.Problem.Outputs).genome(nil)
}

// examineFirst enters a network for a title that nobody holds.
func (s *search) examineFirst(g *genome.Genome) {
	t := &s.state.Title
	t.vacate()
	t.setPapers(max(s.setup.Episodes, 1), s.setup.Key.For("papers"))
	s.state.Exam = &exam{Challenger: g, Line: noLine, Least: len(t.Papers)}
}

func (s *search) State() any { return &s.state }

func (s *search) Phase() strategy.Phase {
	switch l := s.line(); {
	case !s.state.Warm:
		return WarmUp
	case l.Family != nil && l.Family.owes():
		return Study
	case s.state.Exam != nil:
		return Exam
	case l.Mutants != nil:
		return Mutation
	}
	return Learning
}

func episode(g *genome.Genome, seed uint64) evolve.Request {
	return evolve.Request{Genome: g, Seed: seed, Episodes: 1, Record: true}
}

// papers returns the episodes of the exam, which come first in a step.
func (s *search) papers() (challenger, champion []evolve.Request) {
	if s.state.Exam == nil || s.Phase() == Study {
		return nil, nil
	}
	return s.state.Exam.requests(&s.state.Title, s.settings.Parallel)
}

func (s *search) Ask(at strategy.Position) []evolve.Request {
	requests, seeds := slices.Concat(s.papers()), s.setup.Key.For("episodes")
	switch s.Phase() {
	case Study:
		return nil
	case Mutation:
		requests = s.mutants().Ask(seeds.At(at.Evaluations))
		for i := range requests {
			requests[i].Record = true
		}
		return requests
	}
	if s.guided() && !s.state.Warm {
		if len(requests) > 0 {
			return requests
		}
		return s.askBaseline(at)
	}
	width := s.settings.Parallel
	if len(requests) == 0 {
		width = max(width, s.width(at))
	}
	if len(requests) >= width || s.line().Mutants != nil {
		return requests
	}
	player := s.first()
	if s.state.Warm {
		player = s.line().Family.explorer(&s.state.Replay)
	}
	for n := at.Evaluations + len(requests); len(requests) < width; n++ {
		request := episode(player, uint64(seeds.At(n)))
		request.Explore = s.exploration(n)
		requests = append(requests, request)
	}
	return requests
}

// width returns the number of episodes between two spells of learning. They grow to a
// fiftieth of the trial, since one more episode changes little by then.
func (s *search) width(at strategy.Position) int {
	f := s.state.Random
	// A later line has studied the others' steps, so its episodes may be far longer than random ones.
	if s.line().Form.Episodes > 0 || s.state.Turns.Line > 0 {
		f = s.line().Form
	}
	if f.Episodes == 0 {
		return 1
	}
	return max(1, min(min(max(at.Steps/50, 100), 2000)/max(int(f.Length), 1), 2*f.Episodes, 250))
}

// exploration returns the noise of an episode. Lasting noise finds rewards that lie many like
// actions away. It leads a body with many joints astray, so that starts without it.
func (s *search) exploration(evaluation int) *evolve.Explore {
	lasting := evaluation%2 == 1
	switch start := s.setup.Start; {
	case s.state.Warm && lasting && s.traits[s.state.Turns.Line].restless:
		return &evolve.Explore{Scale: 1, Correlation: 0.8, Deviations: true}
	case s.state.Warm:
		return &evolve.Explore{Scale: 1, Deviations: true}
	case start != nil && start.Shape.Wiring != genome.Rectified:
		return nil
	case start != nil:
		return &evolve.Explore{Scale: 0.3}
	case lasting && s.state.Replay.Layout.Actions.Continuous <= 2:
		return &evolve.Explore{Scale: 1.5, Correlation: 0.97}
	}
	return &evolve.Explore{Scale: 1}
}

func (s *search) Tell(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	st, phase := &s.state, s.Phase()
	challenger, champion := s.papers()
	papers := len(challenger) + len(champion)
	steps := s.remember(told.Results)
	outcome := strategy.Outcome{Population: s.players(told, phase)}

	s.notePractice(phase, told.Requests[papers:], told.Results[papers:])
	if papers > 0 {
		outcome.Champion = s.markExam(told, len(challenger), papers)
	} else if s.demonstrating() {
		s.examineClone(told.Results)
	}

	if !st.Warm {
		if st.Exam != nil {
			outcome.Newest = st.Exam.Challenger
		}
		s.warmUp()
		return outcome, nil
	}
	if f := s.line().Family; f != nil {
		f.Owed = math.FMA(float64(steps), s.settings.updatesPerStep(), f.Owed)
		if err := s.study(ctx, f); err != nil {
			return outcome, err
		}
	}
	s.takeTurns(steps)
	s.found(told.Evaluations)
	if s.line().Form.Episodes == 0 || s.Phase() == Study {
		return outcome, nil
	}
	// While scores rise, the newest network is ahead of the champion, so the final tries it.
	newest := s.line().newest(&st.Replay)
	if !s.barred(newest) && !s.copyReigns() {
		outcome.Newest = newest
	}
	if st.Exam == nil && st.Wait <= 0 {
		s.beginExam(newest, told.Steps+steps)
	}
	return outcome, nil
}

// remember adds the episodes to the replay, and returns the number of their steps.
func (s *search) remember(results []evolve.Result) (steps int) {
	var episodes []*evolve.Transitions
	for _, result := range results {
		if steps += result.Steps; !evolve.Failed(result) && s.state.Replay.Layout.Fits(result.Transitions) {
			episodes = append(episodes, result.Transitions)
		}
	}
	s.state.Replay.Add(episodes)
	return steps
}

// players returns a step's row of the curve. The parent stands for the mutants, which share episodes.
func (s *search) players(told strategy.Told, phase strategy.Phase) []evolve.Member {
	members := make([]evolve.Member, len(told.Requests))
	for i, request := range told.Requests {
		if members[i].Genome = request.Genome; phase == Mutation {
			members[i].Genome = s.line().Mutants.Parent
		}
	}
	return told.Score(members)
}

// notePractice takes in the episodes that are no exam's.
func (s *search) notePractice(phase strategy.Phase, requests []evolve.Request, results []evolve.Result) {
	f, results := &s.line().Form, slices.Clone(results)
	if phase == WarmUp {
		f = &s.state.Random
	}
	// A champion that the line beats even with noise is out of date, so the next exam comes sooner.
	haste := 1
	if f.Level > s.state.Title.score().Fitness {
		haste = 3
	}
	for i, result := range results {
		s.state.Wait -= haste * max(result.Steps, 1)
		if results[i].Failed = evolve.Failed(result); !results[i].Failed {
			f.note(result, pace(s.setup.Problem)/8)
		}
	}
	if phase == Mutation {
		mutants := s.mutants()
		mutants.Tell(requests, results)
		s.line().Mutants = &mutants.State
	}
}

// warmUp ends that phase once there is something to learn from. While all episodes
// score the same there is not, and random actions go on for a while.
func (s *search) warmUp() {
	st, p := &s.state, s.setup.Problem
	steps := st.Random.Steps
	if st.Replay.Rows == 0 || st.Random.Episodes < 3 || steps < warmUpSteps(p) || st.Random.Noise == 0 && steps < pace(p) && s.setup.Start == nil && !s.guided() {
		return
	}
	st.Warm = true
	s.found(0)
	if f := s.line().Family; s.setup.Start != nil || s.guided() {
		f.Imitation = 1000
		f.Owed += 2000
	}
}

// Promote has the champion earn its title again on the new stage.
func (s *search) Promote() {
	champion := s.state.Title.Genome
	if champion == nil {
		champion = s.first()
	}
	s.examineFirst(champion)
	for i := range s.state.Lines {
		s.state.Lines[i].Form = form{}
	}
	s.state.Turns.Idle = 0
}
