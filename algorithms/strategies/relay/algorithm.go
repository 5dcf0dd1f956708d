package relay

import (
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Algorithm is sa-mbeann-plus.
var Algorithm = strategy.Algorithm{
	Name: "sa-mbeann-plus", Summary: "for few episodes: children share them, and a surrogate scores each one's part", Version: 1,
	ScalesInputs: true, Exams: true,
	Ranks: "what the surrogate expected after each leg and the reward that followed",
	Part: strategy.Part[strategy.Strategy]{
		Defaults: func(p evolve.Problem, s *strategy.Settings) {
			s.Population, s.Sections["relay"] = DefaultPopulation(p), Defaults(p)
		},
		New: begin,
	},
}

// race plays the children's episodes in each generation, and now and then the
// parent's exam. Only an exam makes a champion.
type race struct {
	search Search
	setup  strategy.Setup
	state  raceState
}

type raceState struct {
	// Examined is the first evaluation of the last exam, and Wait counts down the evaluations to the next.
	Examined, Wait int
	// Stagnant counts the exams since the champion improved or the parent grew.
	Stagnant int
	// Failures counts those in the champion's exam.
	Failures int
}

func begin(setup strategy.Setup) (strategy.Strategy, error) {
	p, settings := setup.Problem, strategy.Section[Settings](setup.Settings, "relay")
	if p.Inputs > maxInputs {
		return nil, evolve.Refuse("algorithm", "it takes up to %d observations, and this task has %d", maxInputs, p.Inputs)
	}
	if err := cmp.Or(evolve.Within("population", setup.Population, 2, strategy.MaxPopulation), settings.Validate(), setup.CheckStart(genome.Operons, p.Outputs)); err != nil {
		return nil, err
	}
	r := &race{setup: setup, search: Search{Settings: settings, Problem: p, Population: setup.Population, Episodes: setup.Episodes}}
	r.search.Begin(setup.Start)
	return r, nil
}

func (r *race) Phase() strategy.Phase { return strategy.Evolution }

func (r *race) State() any { return []any{&r.state, &r.search.State} }

func (r *race) Ask(at strategy.Position) []evolve.Request {
	requests := r.search.Ask(r.setup.Key.For("episodes").At(at.Rows))
	if r.state.Wait <= 0 {
		for i := range r.search.Exam {
			seed := uint64(r.setup.Key.For("exam").At(i))
			requests = append(requests, evolve.Request{Genome: r.search.State.Parent, Seed: seed, Episodes: r.search.Episodes})
		}
	}
	return requests
}

func (r *race) Tell(_ context.Context, told strategy.Told) (strategy.Outcome, error) {
	s, children, results := &r.state, r.search.State.Width, slices.Clone(told.Results)
	outcome := strategy.Outcome{Parents: slices.Repeat([][2]int{{s.Examined}}, len(results))}
	for i, result := range results {
		results[i].Failed = evolve.Failed(result)
	}
	if len(results) > children {
		s.Examined, s.Wait = told.Evaluations+1+children, r.search.ExamEvery
		if r.passes(evolve.ScoreOf(results[children:]), told.Position) {
			outcome.Champion = &strategy.Claim{Index: children, Exam: len(results) - children}
		}
	}
	s.Wait -= children
	outcome.RankCorrelation = r.search.Tell(told.Requests[:children], results[:children])
	if r.search.Stagnant(s.Stagnant) {
		r.search.Grow(r.setup.Key.For("growth").At(told.Rows))
		s.Stagnant = 0
	}
	// The parent stands for its generation.
	score := evolve.ScoreOf(results[:children])
	outcome.Population = []evolve.Member{{Genome: r.search.State.Parent, Fitness: score.Fitness, Number: s.Examined}}
	if score.Failures < score.Count {
		outcome.Candidate = &outcome.Population[0]
	}
	return outcome, nil
}

// passes says whether the parent's exam is no worse than the champion's, in its failures, and
// in its violations and then its mean. Where scores have a ceiling, the later of two that reach it is the safer.
func (r *race) passes(exam evolve.Score, at strategy.Position) bool {
	s, rest := &r.state, exam
	s.Stagnant++
	rest.Failures = 0
	lead := rest.Compare(at.Champion)
	if exam.Failures == exam.Count || at.Best != nil && (lead < 0 || exam.Failures > s.Failures) {
		return false
	}
	if at.Best == nil || lead > 0 {
		s.Stagnant = 0
	}
	s.Failures = exam.Failures
	return true
}

func (r *race) Promote() {
	r.search.Forget()
	r.state.Wait = 0
}

func (r *race) Forecast(budget int) strategy.Forecast {
	return strategy.Forecast{Stretches: []strategy.Stretch{strategy.Filling("evolution, if episodes are long", budget, narrowest)}}
}
