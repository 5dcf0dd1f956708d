package samodel_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/internal/tasktest"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/strategies/samodel"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/tictactoe"
	"github.com/evolane/evolane/rollout"
)

// bench is a trial with all that it has asked for.
type bench struct {
	*trial.Trial
	t        *testing.T
	task     envs.Task
	requests []evolve.Request
	steps    []logbook.Step
}

func configOf(algorithm string, task envs.Task, effort float64) trial.Config {
	p := rollout.Problem(task)
	c := trial.Config{Algorithm: algorithm, Settings: trial.Defaults(algorithm, p), Problem: p, Seed: 1, Number: 1}
	learner(c).Effort = effort
	return c
}

func learner(c trial.Config) *sadneat.Settings {
	return registry.Section[sadneat.Settings](c.Settings, "learner")
}
func model(c trial.Config) *samodel.Settings {
	return registry.Section[samodel.Settings](c.Settings, "model")
}

func run(t *testing.T, task envs.Task, c trial.Config, episodes int) *bench {
	tr, err := trial.New(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	return (&bench{Trial: tr, t: t, task: task}).runTo(episodes)
}

func (b *bench) runTo(episodes int) *bench {
	for b.Progress().Evaluations < episodes {
		requests := b.Plan()
		b.requests, b.steps = append(b.requests, requests...), append(b.steps, b.Apply(tasktest.Play(b.t, b.task, requests...)))
	}
	return b
}

func (b *bench) cost(policy evolve.FixedPolicy) float64 {
	return -tasktest.Play(b.t, b.task, evolve.Request{Genome: b.Champion().Genome, Policy: policy, Seed: 99, Episodes: 50})[0].Fitness
}

func (b *bench) phases() (all []strategy.Phase) {
	for _, step := range b.steps {
		all = append(all, step.Phase)
	}
	return slices.Compact(all)
}

func TestItBeatsAPIControllerInSixEpisodesInAnyUnit(t *testing.T) {
	for _, plant := range []tasktest.Plant{{DeadTime: 6, Unit: 1}, {DeadTime: 2, Origin: 1e20, Unit: 1e14}, {DeadTime: 2, Unit: 1e-20}} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			b := run(t, plant.Task(), configOf("sa-model", plant.Task(), 0.3), 6)
			plant.Baseline = true
			b.task = plant.Task()
			if own, pi := b.cost(""), b.cost(evolve.Baseline); own > pi || b.Progress().Links > 200 {
				t.Errorf("%+v: %d links cost %v, and the PI %v", plant, b.Progress().Links, own, pi)
			}

			plant.Steady = true
			for seed := range uint64(5) {
				seen := tasktest.Play(t, plant.Task(), evolve.Request{Genome: b.Champion().Genome, Seed: seed, Episodes: 1, Record: true})[0].Transitions.Observations
				offset := 0.0
				for last := range slices.Chunk(seen[len(seen)-80:], 2) {
					offset += (last[0] - last[1]) / plant.Unit / 40
				}
				if math.Abs(offset) > 0.04 { // The load alone would leave up to 0.4.
					t.Errorf("%+v: the offset is %v", plant, offset)
				}
			}
		})
	}
}

func TestWithABaselineItNeverActsAtRandomAndEndsBetter(t *testing.T) {
	t.Parallel()
	task := tasktest.Plant{DeadTime: 4, Unit: 1, Trip: 1.6, Baseline: true}.Task()
	b := run(t, task, configOf("sa-model", task, 0.3), 4)
	if copied, pi := b.cost(""), b.cost(evolve.Baseline); copied > 1.05*pi {
		t.Errorf("the first champion costs %v, and the baseline %v", copied, pi)
	}
	if own, pi := b.runTo(8).cost(""), b.cost(evolve.Baseline); own > 0.9*pi || b.Progress().Steps != 8*tasktest.PlantSteps {
		t.Errorf("it costs %v, and the baseline %v, after %d steps", own, pi, b.Progress().Steps)
	}
	for i, r := range b.requests {
		if _, links := r.Genome.Shape.Size(); links == 0 && r.Policy != evolve.Baseline || r.Explore != nil && r.Explore.Scale > 0.2 {
			t.Errorf("episode %d is %+v", i, r)
		}
	}

	report := b.steps[len(b.steps)-1].Row.Report
	if !strings.Contains(report.Notes[0], "|next y − wanted|") || len(report.Plots) != 1 || len(report.Plots[0].Series[1].Values) != tasktest.PlantSteps || report.Figures["model_error"] == 0 {
		t.Errorf("the report is %+v", report)
	}
}

func TestAStartNetworkOfAnyWiringIsTheFirstChampion(t *testing.T) {
	task := tasktest.Plant{Unit: 1}.Task()
	for _, wiring := range []genome.Wiring{genome.Operons, genome.Rectified} {
		c := configOf("sa-model", task, 0.01)
		c.Start = &genome.Genome{Shape: genome.Dense(wiring, 2, 1), Values: []float64{0, -0.5, 0.5}}
		if b := run(t, task, c, 4); b.Champion().Genome != c.Start || b.runTo(6).Progress().Failures > 0 {
			t.Errorf("%v: %+v", wiring, b.Progress())
		}
	}
}

func TestNoOddityMisleadsIt(t *testing.T) {
	for _, odd := range tasktest.Oddities {
		t.Run(odd.Name, func(t *testing.T) {
			t.Parallel()
			odd.Check(t, run(t, odd.Task(), configOf("sa-model", odd.Task(), 0.05), 24).Champion().Genome)
		})
	}
}

func TestAfterAResetThatBringsNothingTheFallbackDefendsTheIncumbent(t *testing.T) {
	t.Parallel()
	task := tasktest.Plant{DeadTime: 1, Unit: 1}.Task()
	c := configOf("sa-model", task, 0.1)
	model(c).Patience = 1
	b := run(t, task, c, 1)
	for b.Phase() != samodel.Fallback && b.Progress().Evaluations < 30 {
		b.runTo(b.Progress().Evaluations + 1)
	}
	before := b.cost("")
	after, phases := b.runTo(b.Progress().Evaluations+25).cost(""), b.phases()
	want := []strategy.Phase{samodel.WarmUp, samodel.Surrogate, samodel.Infill}
	if !slices.Equal(phases[:3], want) || !slices.Contains(phases, samodel.StagnationReset) || phases[len(phases)-1] != samodel.Fallback || after > 1.02*before {
		t.Errorf("the cost went from %v to %v through %v", before, after, phases)
	}
}

func TestChoicesGetTheVeryEpisodesOfSaDneat(t *testing.T) {
	task := tictactoe.New()
	own, other := run(t, task, configOf("sa-model", task, 0.05), 60), run(t, task, configOf("sa-dneat", task, 0.05), 60)
	if !slices.EqualFunc(own.requests, other.requests, func(a, b evolve.Request) bool { return a.Seed == b.Seed && a.Genome.Hash() == b.Genome.Hash() }) {
		t.Error("they differ")
	}
}

func TestItKeepsSeveralSimulatorsBusy(t *testing.T) {
	task := tasktest.Plant{Unit: 1}.Task()
	c := configOf("sa-model", task, 0.01)
	learner(c).Parallel = 5
	for _, step := range run(t, task, c, 15).steps {
		if n := len(step.Evaluations); n != 0 && n != 5 {
			t.Errorf("a step of %s has %d episodes", step.Phase, n)
		}
	}
}

func TestEachPhaseResumesExactly(t *testing.T) {
	t.Parallel()
	c := trialtest.Config("sa-model")
	c.Problem.Stages, learner(c).Effort, model(c).Patience = 0, 0.01, 1
	if digest := trialtest.Check(t, c, 70); digest[:16] != "49ce142601597100" {
		t.Errorf("the digest is %s, and a pin never changes", digest)
	}
}

func TestAnEndedContextStopsItsLearning(t *testing.T) {
	task := tasktest.Plant{Unit: 1}.Task()
	for _, episodes := range []int{1, 2} {
		b := run(t, task, configOf("sa-model", task, 1), episodes)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := b.ApplyContext(ctx, tasktest.Play(t, task, b.Plan()...)); !errors.Is(err, context.Canceled) {
			t.Errorf("after %d episodes: %v", episodes, err)
		}
	}
}

func TestItsForecastAddsUpAndItsWorkGrowsEverMoreSlowly(t *testing.T) {
	c, perEpisode := configOf("sa-model", tasktest.Plant{Unit: 1}.Task(), 1), math.Inf(1)
	for _, budget := range []int{20, 100, 1000} {
		f, err := trial.Forecast(c, budget)
		total := 0
		for _, s := range f.Stretches {
			total += s.Steps * s.Width
		}
		if err != nil || total != budget || f.LeastEvaluations != 3 || !(f.Work/float64(budget) < perEpisode) {
			t.Errorf("a budget of %d gives %+v (%v)", budget, f, err)
		}
		perEpisode = f.Work / float64(budget)
	}
}
