package trial

import (
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/relay"
)

// relayFamily has no evolver: its children never get an evaluation of their own.
var relayFamily = family{
	defaults: func(_ Algorithm, p evolve.Problem, s *Settings) { s.Population = relay.DefaultPopulation(p) },
	validate: func(_ Algorithm, s Settings) error { return s.Relay.Validate() },
	wiring:   func(Settings) genome.Wiring { return genome.Operons },
}

// relayLoop is the state of sa-mbeann-plus. A generation plays the children's
// episodes, and now and then the parent's exam. Only an exam makes a champion.
type relayLoop struct {
	Search *relay.State
	// Examined is the first evaluation of the last exam, and Wait counts down the evaluations to the next.
	Examined, Wait int
	// Stagnant counts the exams since the champion improved or the parent grew.
	Stagnant int
	// Failures counts those in the champion's exam.
	Failures int
}

func (t *Trial) beginRelay() {
	s := t.config.Settings
	t.search = &relay.Search{Settings: s.Relay, Problem: t.config.Problem, Population: s.Population, Episodes: s.Episodes}
	t.search.Begin(t.config.Start)
	t.relay.Search = &t.search.State
}

func (t *Trial) planRelay() []evolve.Request {
	if t.planned != nil {
		return t.planned
	}
	t.planned = t.search.Ask(t.config.key().For("episodes").At(t.state.Rows))
	if t.relay.Wait <= 0 {
		for i := range t.search.Exam {
			seed := uint64(t.config.key().For("exam").At(i))
			t.planned = append(t.planned, evolve.Request{Genome: t.search.State.Parent, Seed: seed, Episodes: t.search.Episodes})
		}
	}
	for i := range t.planned {
		t.planned[i].Stage = t.state.Progress.Stage
	}
	return t.planned
}

func (t *Trial) applyRelay(requests []evolve.Request, results []evolve.Result) Step {
	s, children := &t.state, t.search.State.Width
	t.planned = nil
	step := t.log(requests, results)
	results = slices.Clone(results)
	for i, result := range results {
		step.Evaluations[i].Parents[0] = t.relay.Examined
		results[i].Failed = Failed(result)
	}
	if len(results) > children {
		t.examine(&step, step.Evaluations[children], results[children:])
	}
	t.relay.Wait -= children
	correlation := t.search.Tell(requests[:children], results[:children])
	if t.search.Stagnant(t.relay.Stagnant) {
		t.search.Grow(t.config.key().For("growth").At(s.Rows))
		t.relay.Stagnant = 0
	}
	// The parent stands for its generation, in the curve and in a curriculum's test.
	mean, _ := MeanFitness(results[:children])
	s.Population = []evolve.Member{{Genome: t.search.State.Parent, Fitness: mean, Number: t.relay.Examined}}
	t.endRow(&step)
	step.Row.RankCorrelation = correlation
	return step
}

// examine crowns the parent if it does no worse than the champion, in its mean and
// in failures. Where scores have a ceiling, the later of two that reach it is the safer.
func (t *Trial) examine(step *Step, first Evaluation, results []evolve.Result) {
	l, stage, best := &t.relay, t.state.Progress.Stage, t.state.Champion
	l.Examined, l.Wait = first.Number, t.search.ExamEvery
	l.Stagnant++
	mean, failures := MeanFitness(results)
	rival := best != nil && best.Stage == stage
	if failures == len(results) || rival && (mean < best.Fitness || failures > l.Failures) {
		return
	}
	if !rival || mean > best.Fitness {
		l.Stagnant = 0
	}
	l.Failures = failures
	step.Champion = &Champion{Genome: t.search.State.Parent, Number: first.Number, Seed: first.Seed, Stage: stage, Fitness: mean, Exam: len(results)}
	t.crown(step.Champion)
}

// MeanFitness returns the mean of the results that did not fail, and the number that did.
func MeanFitness(results []evolve.Result) (mean float64, failures int) {
	for _, result := range results {
		if Failed(result) {
			failures++
		} else {
			mean += result.Fitness
		}
	}
	return mean / float64(max(1, len(results)-failures)), failures
}
