package samodel_test

import (
	"context"
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/internal/tasktest"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// heater is the tank of examples/fmu, with its element in view. It starts cold and
// with no power, where the memory of a model takes the earlier actions for half power.
type heater struct{ element, water, sensor, wanted, mass, limit float64 }

func heaterTask(limit float64) envs.Task {
	spec := envs.Spec{
		Name: "heater", Version: 1, Observations: 3, MaxSteps: 60, Baseline: "P", Limits: []envs.Limit{{Name: "hot", Condition: "element > limit"}},
		Actions: envs.ActionSpace{Low: []float64{0}, High: []float64{30_000}},
	}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return &heater{limit: limit}, nil })
}

func (h *heater) Reset(_ context.Context, seed uint64) ([]float64, error) {
	random := rng.Key(seed).Stream()
	*h = heater{300, 300, 300, random.Uniform(305, 330), random.Uniform(32, 48), h.limit}
	return []float64{h.sensor, h.wanted, h.element}, nil
}

func (h *heater) Step(_ context.Context, power []float64) (envs.Outcome, error) {
	for range 10 {
		heat := float64(500 * (h.element - h.water))
		h.element += (power[0] - heat) / 2000
		h.sensor += (h.water - h.sensor) / 25
		h.water += (heat/4186 - float64(0.05*(h.water-288))) / h.mass
	}
	return envs.Outcome{Observation: []float64{h.sensor, h.wanted, h.element}, Reward: -math.Abs(h.sensor - h.wanted), Excess: []float64{h.element - h.limit}}, nil
}

func (h *heater) Advise(context.Context, int) ([]float64, error) {
	return []float64{max(min(math.FMA(5000, h.wanted-h.sensor, 6000), 500*(355-h.sensor), 30_000), 0)}, nil
}

func TestALimitDoesNotScareItFromAColdStart(t *testing.T) {
	t.Parallel()
	task := heaterTask(365)
	b := run(t, task, configOf("sa-model", task, 0.5), 12)
	own := tasktest.Play(t, task, evolve.Request{Genome: b.Champion().Genome, Seed: 99, Episodes: 50})[0]
	if baseline := b.cost(evolve.Baseline); -own.Fitness > baseline || own.Safety.Violations > 0 {
		t.Errorf("it costs %v with %+v, and the baseline %v", -own.Fitness, own.Safety, baseline)
	}
}

func TestAMarginThatHoldsNothingBackStaysWide(t *testing.T) {
	t.Parallel()
	task := heaterTask(500)
	var widths []float64
	for _, step := range run(t, task, configOf("sa-model", task, 0.05), 16).steps {
		if step.Row != nil && step.Row.Report != nil {
			widths = append(widths, step.Row.Report.Figures["margin_1"])
		}
	}
	// Full power leaves over 100 K.
	if len(widths) == 0 || widths[len(widths)-1] < 50 {
		t.Errorf("the margins are %v", widths)
	}
}

func TestWhatLearnersKnowOfALimitSurvivesAResumption(t *testing.T) {
	t.Parallel()
	task := heaterTask(350)
	for algorithm, episodes := range map[string]int{"sa-model": 14, "sa-dneat": 60, "ppo": 200} {
		c := configOf(algorithm, task, 0.02)
		unbroken, resumed := run(t, task, c, episodes), run(t, task, c, 0)
		for resumed.Progress().Evaluations < episodes {
			snapshot, err := resumed.Snapshot()
			if err == nil {
				resumed.Trial, err = trial.Restore(c, nil, snapshot)
			}
			if err != nil {
				t.Fatal(err)
			}
			resumed.Apply(tasktest.Play(t, task, resumed.Plan()...))
		}
		if got, want := resumed.Progress(), unbroken.Progress(); got != want || want.Violations == 0 {
			t.Errorf("%s resumes to %+v, and unbroken gives %+v", algorithm, got, want)
		}
	}
}
