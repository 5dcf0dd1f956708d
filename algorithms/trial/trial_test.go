package trial_test

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/ppo"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
)

type task func(evolve.Request) evolve.Result

// noisyBowl wants every weight at 1. Its noise makes lucky champions, and so stagnation.
func noisyBowl(r evolve.Request) evolve.Result {
	random := rng.Key(r.Seed).Stream()
	result := evolve.Result{Fitness: random.Normal(), Steps: 7, Rate: random.Float()}
	for _, w := range r.Genome.Weights() {
		result.Fitness -= math.Abs(w - 1)
	}
	if r.Learning != nil {
		result.Learned = slices.Clone(r.Genome.Values)
		result.Learned[0] /= 2
	}
	if r.Observe {
		x := random.Normal()
		result.Observed = &evolve.Observed{Count: 7, Sum: []float64{x, 7, 0}, Squares: []float64{9, 7, math.Abs(x)}}
	}
	if r.Relay != nil {
		for leg := range 3 {
			result.Observed.Rewards = append(result.Observed.Rewards, r.Player(leg).Values[0])
			result.Observed.States = append(result.Observed.States, []float32{float32(random.Normal()), 1, 0})
		}
	}
	return result
}

func small(algorithm string) trial.Config {
	p := evolve.Problem{Inputs: 3, Outputs: 2, StepRewards: true, Unpausable: true}
	s := trial.Defaults(algorithm, p)
	registry.Section[ppo.Settings](s, "ppo").Round, registry.Section[ppo.Settings](s, "ppo").Width = 256, 16
	s.Population, registry.Section[mbeann.Settings](s, "mbeann").Tournament, mutationOf(s).AddNode = 12, 3, 0.2
	loopOf(s).WarmUp, loopOf(s).Infill, loopOf(s).Stagnation, loopOf(s).TrainingSet = 1, 4, 12, 30
	loopOf(s).RefitEvery, registry.Section[sadneat.Settings](s, "learner").Effort = 3, 0.01
	return trial.Config{Algorithm: algorithm, Settings: s, Problem: p, Seed: 1, Number: 1}
}

func start(t *testing.T, c trial.Config, pool *cores.Pool) *trial.Trial {
	t.Helper()
	tr, err := trial.New(c, pool)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func step(tr *trial.Trial, evaluate task) (logbook.Step, []evolve.Result) {
	var results []evolve.Result
	for _, request := range tr.Plan() {
		results = append(results, evaluate(request))
	}
	return tr.Apply(results), results
}

func forEachAlgorithm(t *testing.T, test func(*testing.T, trial.Config)) {
	for _, a := range registry.Algorithms() {
		t.Run(a.Name, func(t *testing.T) { test(t, small(a.Name)) })
	}
}

func TestRestoredAfterEveryStepOnThreeCoresGivesTheSameSteps(t *testing.T) {
	forEachAlgorithm(t, func(t *testing.T, c trial.Config) {
		c.Problem, c.Settings.ScaleInputs = trialtest.Config(c.Algorithm).Problem, true
		trialtest.Check(t, c, 80)
		if slices.Contains(registry.Sections(c.Algorithm, c.Problem), "surrogate") {
			loopOf(c.Settings).ResetBred, loopOf(c.Settings).FixedFallback, loopOf(c.Settings).Generations = false, true, 4
			trialtest.Check(t, c, 80)
		}
	})
}

func TestDamagedSnapshotIsAnError(t *testing.T) {
	c := small("sa-mbeann")
	tr := start(t, c, nil)
	step(tr, noisyBowl)
	snapshot, err := tr.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	for length := range snapshot {
		if _, err := trial.Restore(c, nil, snapshot[:length]); err == nil {
			t.Fatalf("a snapshot cut to %d bytes was accepted", length)
		}
	}
}

func TestFivePhasesFollowThePaper(t *testing.T) {
	c := small("sa-mbeann")
	loopOf(c.Settings).ResetBred = false
	tr := start(t, c, nil)
	script := []struct {
		phase    strategy.Phase
		requests int
		fitness  float64
	}{
		{surrogate.WarmUp, 12, 1}, {surrogate.WarmUp, 12, 1},
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 1},
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 2}, // Three members follow the new y_max.
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 1},
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 1},
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 1},
		{surrogate.StagnationReset, 12, 3},
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 1},
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 1},
		{surrogate.SurrogateEvolution, 0, 0}, {surrogate.Infill, 4, 1},
		{surrogate.StagnationReset, 12, 3},
		{surrogate.Fallback, 12, 3}, {surrogate.Fallback, 12, 4},
		{surrogate.SurrogateEvolution, 0, 0},
	}
	var log []logbook.Evaluation
	for i, want := range script {
		phase := tr.Phase()
		got, _ := step(tr, func(evolve.Request) evolve.Result { return evolve.Result{Fitness: want.fitness} })
		if phase != want.phase || got.Phase != phase || len(got.Evaluations) != want.requests || (got.Row == nil) != (want.requests == 0) {
			t.Fatalf("step %d is %s with %d evaluations, want %+v", i, phase, len(got.Evaluations), want)
		}
		if phase == surrogate.StagnationReset {
			for j, e := range got.Evaluations {
				if old := log[len(log)-12+j]; e.Genome != old.Genome || e.Seed == old.Seed {
					t.Fatalf("reset %d is not evaluation %d on a new seed", e.Number, old.Number)
				}
			}
		}
		log = append(log, got.Evaluations...)
	}
}

func TestHardFitnessKeepsRowsSound(t *testing.T) {
	sometimes := func(bad evolve.Result) task {
		return func(r evolve.Request) evolve.Result {
			if r.Seed%3 == 0 {
				return bad
			}
			return noisyBowl(r)
		}
	}
	failure := evolve.Result{Fitness: evolve.FailedFitness, Failed: true}
	tasks := map[string]task{
		"constant":      func(evolve.Request) evolve.Result { return evolve.Result{Fitness: -3} },
		"huge":          sometimes(evolve.Result{Fitness: 1e299}),
		"some failures": sometimes(failure),
		"only failures": func(evolve.Request) evolve.Result { return failure },
		"NaN":           sometimes(evolve.Result{Fitness: math.NaN()}),
		"infinity":      sometimes(evolve.Result{Fitness: math.Inf(1)}),
		"clones":        noisyBowl,
	}
	forEachAlgorithm(t, func(t *testing.T, c trial.Config) {
		for name, evaluate := range tasks {
			c := c
			if name == "clones" {
				*mutationOf(c.Settings) = evolve.Mutation{WeightLimit: 1}
			}
			tr := start(t, c, nil)
			best, failures := math.Inf(-1), 0
			for range 30 {
				s, results := step(tr, evaluate)
				for _, r := range results {
					if math.Abs(r.Fitness) < 1e300 {
						best = max(best, r.Fitness)
					} else {
						failures++
					}
				}
				if _, err := json.Marshal(s); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				if s.Row != nil && s.Row.MeanFitness < -1e6 {
					t.Fatalf("%s: a failure reached the mean fitness %v", name, s.Row.MeanFitness)
				}
			}
			p := tr.Progress()
			if champion := tr.Champion(); champion != nil && champion.Exam > 0 && math.Abs(p.Best) < 1e300 {
				best = min(best, p.Best) // An exam's mean is at most the best evaluation.
			}
			if none := failures == p.Evaluations; p.Failures != failures || none != (tr.Champion() == nil) || !none && p.Best != best {
				t.Errorf("%s: %+v, want best %v and %d failures", name, p, best, failures)
			}
		}
	})
}

func TestSmallestPopulationKeepsItsSize(t *testing.T) {
	for _, algorithm := range []string{"mbeann", "sa-mbeann"} {
		c := small(algorithm)
		c.Settings.Population, registry.Section[mbeann.Settings](c.Settings, "mbeann").Tournament = 2, 2
		loopOf(c.Settings).Infill, loopOf(c.Settings).TrainingSet = 2, 2
		tr := start(t, c, nil)
		for range 50 {
			if s, _ := step(tr, noisyBowl); s.Row != nil && len(s.Evaluations) != 2 {
				t.Fatalf("%s: %s evaluated %d", algorithm, s.Phase, len(s.Evaluations))
			}
		}
	}
}

func TestCurriculumPromotesOnItsTestAlone(t *testing.T) {
	for _, algorithm := range []string{"mbeann", "sa-mbeann"} {
		c := small(algorithm)
		c.Problem.Stages = 2
		tr := start(t, c, nil)
		rates := []float64{0.59, 0.6}
		rows, evaluations := 0, 0
		for rows < 40 {
			before, testing := tr.Progress(), tr.Phase() == logbook.CurriculumTest
			s, _ := step(tr, func(r evolve.Request) evolve.Result {
				result := noisyBowl(r)
				result.Fitness -= float64(1000 * r.Stage)
				if testing {
					result.Fitness, result.Rate, rates = 1e9, rates[0], rates[1:]
				}
				return result
			})
			if testing && (rows%10 != 0 || tr.Progress().Digest == before.Digest || tr.Progress().Stage != rows/20) {
				t.Fatalf("%s: a test after %d rows gave %+v", algorithm, rows, tr.Progress())
			}
			if s.Row != nil {
				rows, evaluations = rows+1, evaluations+len(s.Evaluations)
			}
		}
		if p := tr.Progress(); len(rates) != 0 || p.Evaluations != evaluations || p.Best > -900 || tr.Champion().Stage != 1 {
			t.Errorf("%s: %+v after %d evaluations, with %d tests left", algorithm, p, evaluations, len(rates))
		}
	}
}

func TestLearnedValuesAreInherited(t *testing.T) {
	c := small("mbeann")
	*mutationOf(c.Settings) = evolve.Mutation{WeightLimit: 9}
	tr := start(t, c, nil)
	for range 3 {
		step(tr, func(r evolve.Request) evolve.Result {
			learned := slices.Clone(r.Genome.Values)
			learned[0]++
			return evolve.Result{Fitness: learned[0], Learned: learned}
		})
	}
	if champion := tr.Champion(); champion.Born.Values[0] != 2 || champion.Genome.Values[0] != 3 {
		t.Errorf("born with %v, learned %v; want 2 and 3", champion.Born.Values[0], champion.Genome.Values[0])
	}
}

func TestStartFromAChampion(t *testing.T) {
	forEachAlgorithm(t, func(t *testing.T, c trial.Config) {
		tr := start(t, c, nil)
		for range 20 {
			step(tr, noisyBowl)
		}
		if c.Start = tr.Champion().Genome; c.Algorithm == "ppo" {
			if err := c.Validate(); err == nil {
				t.Error("a start network is accepted, and would not be used")
			}
			return
		}
		output := func(g *genome.Genome) []float64 { return network.New(g).Step([]float64{0.01, -0.02, 0.03}) }
		if !slices.ContainsFunc(start(t, c, nil).Plan(), func(r evolve.Request) bool { return slices.Equal(output(r.Genome), output(c.Start)) }) {
			t.Error("the first generation does not hold the start")
		}
	})
}

func TestHeldOutSeedsAreFresh(t *testing.T) {
	c := small("mbeann")
	tr := start(t, c, nil)
	seen := map[uint64]bool{}
	for range 20 {
		step(tr, func(r evolve.Request) evolve.Result { seen[r.Seed] = true; return noisyBowl(r) })
	}
	for _, r := range c.HeldOut(tr.Champion().Genome, 0, 100) {
		seen[r.Seed] = true
	}
	if len(seen) != 20*12+100 {
		t.Errorf("%d distinct seeds for %d episodes", len(seen), 20*12+100)
	}
}

func TestBadConfigNamesItsKey(t *testing.T) {
	for _, test := range []struct {
		key, says string
		spoil     func(*trial.Config)
	}{
		{"algorithm", `"mbean" is not one of`, func(c *trial.Config) { c.Algorithm = "mbean" }},
		{"population", "1 is not between", func(c *trial.Config) { c.Settings.Population = 1 }},
		{"mbeann.tournament", `13 is above "population"`, func(c *trial.Config) { registry.Section[mbeann.Settings](c.Settings, "mbeann").Tournament = 13 }},
		{"surrogate.infill", `13 is above "population"`, func(c *trial.Config) { loopOf(c.Settings).Infill = 13 }},
		{"surrogate.training_set", `11 is below "population"`, func(c *trial.Config) { loopOf(c.Settings).TrainingSet = 11 }},
		{"mutation.add_node", "NaN", func(c *trial.Config) { mutationOf(c.Settings).AddNode = math.NaN() }},
		{"start", "4 inputs", func(c *trial.Config) {
			c.Start = &genome.Genome{Shape: genome.Dense(genome.Operons, 4, 2), Values: make([]float64, 10)}
		}},
		{"start", "feed-forward", func(c *trial.Config) {
			c.Start = &genome.Genome{Shape: genome.Dense(genome.FeedForward, 3, 2), Values: make([]float64, 8)}
		}},
	} {
		c := small("sa-mbeann")
		test.spoil(&c)
		var refusal *evolve.SettingError
		if err := c.Validate(); !errors.As(err, &refusal) || refusal.Key != test.key || !strings.Contains(refusal.Reason, test.says) {
			t.Errorf("got %v, want %s: %s", err, test.key, test.says)
		}
	}
}

func loopOf(s trial.Settings) *surrogate.Settings {
	return registry.Section[surrogate.Settings](s, "surrogate")
}

func mutationOf(s trial.Settings) *evolve.Mutation {
	return registry.Section[evolve.Mutation](s, "mutation")
}
