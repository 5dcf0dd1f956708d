package sadneat

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

// holding pays for bringing a point to a goal, in any units. Doing nothing earns about
// −20 units, and the best controller −2.5.
type holding struct {
	origin, unit float64
	discrete     bool
	// tolerance is an error that costs nothing.
	tolerance float64
	x, goal   float64
}

func (h holding) task() envs.Task {
	spec := envs.Spec{Name: "holding", Version: 1, Observations: 2, MaxSteps: 20, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
	if h.discrete {
		spec.Actions = envs.ActionSpace{Choices: []envs.Choice{{Start: -1, Count: 3}}}
	}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(h), nil })
}

func (h *holding) observe() []float64 {
	return []float64{math.FMA(h.x, h.unit, h.origin), math.FMA(h.goal, h.unit, h.origin)}
}

func (h *holding) Reset(_ context.Context, seed uint64) ([]float64, error) {
	random := rng.Key(seed).Stream()
	h.x, h.goal = random.Uniform(-1.5, 1.5), random.Uniform(-1.5, 1.5)
	return h.observe(), nil
}

func (h *holding) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	h.x += action[0] / 4
	return envs.Outcome{Observation: h.observe(), Reward: min(0, h.tolerance-math.Abs(h.x-h.goal)) * h.unit}, nil
}

// bench runs a search without a trial around it.
type bench struct {
	*Search
	t        *testing.T
	runner   *rollout.Runner
	at       strategy.Position
	champion *genome.Genome
	newest   *genome.Genome
	// narrowest is the least number of episodes in a step that had any.
	narrowest int
}

func setupFor(p evolve.Problem, change func(*Settings)) strategy.Setup {
	settings := Defaults(p)
	settings.Effort = 0.25
	change(&settings)
	return strategy.Setup{Problem: p, Key: 1, Settings: strategy.Settings{Episodes: 1, Sections: map[string]any{"learner": settings}}}
}

func newBench(t *testing.T, task envs.Task, start *genome.Genome, change func(*Settings)) *bench {
	setup := setupFor(rollout.Problem(task), change)
	setup.Start = start
	s, err := New(setup)
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{Search: s, t: t, runner: rollout.New(task, nil, rollout.Options{}), narrowest: math.MaxInt}
	t.Cleanup(func() { _ = b.runner.Close() })
	return b
}

func (b *bench) play(requests []evolve.Request) []evolve.Result {
	results, err := b.runner.Results(b.t.Context(), requests)
	if err != nil {
		b.t.Fatal(err)
	}
	return results
}

func (b *bench) step(ctx context.Context) error {
	requests := b.Ask(b.at)
	results := b.play(requests)
	outcome, err := b.Tell(ctx, strategy.Told{Position: b.at, Requests: requests, Results: results})
	if outcome.Champion != nil {
		b.champion = requests[outcome.Champion.Index].Genome
	}
	b.newest = cmp.Or(outcome.Newest, b.newest)
	for _, result := range results {
		b.at.Evaluations, b.at.Steps, b.narrowest = b.at.Evaluations+1, b.at.Steps+result.Steps, min(b.narrowest, len(results))
	}
	return err
}

func (b *bench) runTo(steps int) *bench {
	for b.at.Steps < steps {
		if err := b.step(b.t.Context()); err != nil {
			b.t.Fatal(err)
		}
	}
	return b
}

func (b *bench) score(g *genome.Genome) float64 {
	return b.play([]evolve.Request{{Genome: g, Seed: 99, Episodes: 100}})[0].Fitness
}

func unchanged(*Settings) {}

func TestItSolvesASmallTaskAtAnyScale(t *testing.T) {
	for _, h := range []holding{{unit: 1}, {unit: 1e-30}, {origin: 1e50, unit: 1e42}, {unit: 1, discrete: true}} {
		b := newBench(t, h.task(), nil, unchanged).runTo(5000)
		_, links := b.champion.Shape.Size()
		if score := b.score(b.champion) / h.unit; score < -5 || links > b.settings.Links || b.champion.Validate() != nil {
			t.Errorf("%+v: the champion scores %v with %d links", h, score, links)
		}
	}
}

func TestAStartNetworkOfAnyWiringIsKeptAndLearnedFrom(t *testing.T) {
	for _, wiring := range []genome.Wiring{genome.Operons, genome.Rectified} {
		start := &genome.Genome{Shape: genome.Dense(wiring, 2, 1), Values: []float64{0, -1.5, 1.5}}
		b := newBench(t, holding{unit: 1}.task(), start, unchanged).runTo(1)
		if b.champion != start {
			t.Fatalf("%v: the start is not the first champion", wiring)
		}
		for b.Phase() != Learning {
			b.runTo(b.at.Steps + 1)
		}
		if got, want := b.score(b.line().Agent.explorer(&b.state.Buffer)), b.score(start); got < 1.5*want {
			t.Errorf("%v: the first actor scores %v, and the start %v", wiring, got, want)
		}
	}
}

func TestADivergedLearnerIsReplacedAndNeverPlays(t *testing.T) {
	b := newBench(t, holding{unit: 1}.task(), nil, unchanged).runTo(1000)
	diverged := b.line().Agent
	diverged.Learner.Critics[0].Weights[0] = float32(math.NaN())
	for b.at.Steps < 5000 {
		if slices.ContainsFunc(b.Ask(b.at), func(r evolve.Request) bool { return r.Genome.Validate() != nil }) {
			t.Fatal("a network that is not finite was to play")
		}
		if b.runTo(b.at.Steps + 1); b.Phase() == Study {
			t.Fatal("a learner that diverges in its studies would never ask for an episode again")
		}
	}
	if score := b.score(b.champion); b.line().Agent == diverged || score < -5 {
		t.Errorf("the champion scores %v, and the learner is replaced: %v", score, b.line().Agent != diverged)
	}
}

func TestEveryStepKeepsParallelSimulatorsBusy(t *testing.T) {
	b := newBench(t, holding{unit: 1}.task(), nil, func(s *Settings) { s.Parallel, s.Patience, s.Effort = 12, 1, 0.01 }).runTo(12_000)
	if last := b.state.Lines[len(b.state.Lines)-1]; b.narrowest < 12 || last.Mutants == nil {
		t.Errorf("a step had %d episodes; the last line had a turn: %v", b.narrowest, last.Mutants != nil)
	}
}

func TestLearningEndsWithItsContext(t *testing.T) {
	b := newBench(t, holding{unit: 1}.task(), nil, unchanged).runTo(600)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := b.step(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRefusalsNameTheSetting(t *testing.T) {
	p := evolve.Problem{Inputs: 2, Outputs: 1, StepRewards: true}
	wrongStart := setupFor(p, unchanged)
	wrongStart.Start = linked(3)
	for key, setups := range map[string][]strategy.Setup{
		"algorithm":      {setupFor(evolve.Problem{Inputs: 2, Outputs: 1}, unchanged), setupFor(evolve.Problem{Inputs: 1e6, Outputs: 1, StepRewards: true}, unchanged)},
		"start":          {wrongStart},
		"learner.effort": {setupFor(p, func(s *Settings) { s.Effort = math.NaN() })},
		"learner.links":  {setupFor(p, func(s *Settings) { s.Links = 0 })},
	} {
		for _, setup := range setups {
			_, err := New(setup)
			if refusal, ok := errors.AsType[*evolve.SettingError](err); !ok || refusal.Key != key {
				t.Errorf("got %v, want a refusal of %s", err, key)
			}
		}
	}
}

func TestTheChampionShrinksBelowTheLimitAndStaysGood(t *testing.T) {
	b := newBench(t, holding{unit: 1, tolerance: 1}.task(), nil, func(s *Settings) { s.Lines = 1 }).runTo(5000)
	for linksOf(b.champion) > b.settings.Links*4/5 && b.at.Steps < 20_000 {
		b.state.Incumbent.Defences = 2 // so that each challenger is the lean one
		b.runTo(b.at.Steps + 1)
	}
	if links, score := linksOf(b.champion), b.score(b.champion); links > b.settings.Links*4/5 || score < -1 {
		t.Errorf("after %d steps the champion has %d links, and scores %v", b.at.Steps, links, score)
	}
}

func TestTheFinalGetsWhatWasLearnedSinceTheLastExam(t *testing.T) {
	b := newBench(t, holding{unit: 1}.task(), nil, unchanged).runTo(600)
	b.state.Exam, b.state.Wait = nil, math.MaxInt32
	b.runTo(5000)
	if champion, newest := b.score(b.champion), b.score(b.newest); champion > -8 || newest < -5 || b.oversized(b.newest) {
		t.Errorf("the champion scores %v, and the newest network %v with %d links", champion, newest, linksOf(b.newest))
	}
}

func TestEveryLineHasATurnBeforeTheChampionsHasAnother(t *testing.T) {
	b := newBench(t, holding{unit: 1}.task(), nil, func(s *Settings) { s.Patience, s.Effort = 1, 0.01 })
	var turns []int
	for len(turns) < 5 {
		b.runTo(b.at.Steps + 1)
		turns = slices.Compact(append(turns, b.state.Turns.Line))
	}
	if !slices.Equal(turns[:4], []int{0, 1, 2, 3}) {
		t.Errorf("the turns went to %v", turns)
	}
}

func TestTheForecastKnowsTheWarmUp(t *testing.T) {
	b := newBench(t, holding{unit: 1}.task(), nil, unchanged)
	stretches := b.Forecast(100).Stretches
	for b.Phase() == WarmUp {
		b.runTo(b.at.Steps + 1)
	}
	warmUp := stretches[0].Steps
	if len(stretches) != 3 || warmUp+stretches[1].Steps+stretches[2].Steps != 100 || b.at.Evaluations < warmUp || b.at.Evaluations > warmUp*5/4 {
		t.Errorf("the warm-up took %d evaluations, and the forecast is %v", b.at.Evaluations, stretches)
	}
}

func TestANewLineStartsWithOneEpisodeWhateverRandomOnesTook(t *testing.T) {
	b := newBench(t, holding{unit: 1}.task(), nil, func(s *Settings) { s.Patience, s.Effort = 1, 0.01 })
	for b.state.Turns.Line == 0 {
		b.runTo(b.at.Steps + 1)
	}
	if width := b.width(b.at); width != 1 {
		t.Errorf("it plays %d episodes at once", width)
	}
}
