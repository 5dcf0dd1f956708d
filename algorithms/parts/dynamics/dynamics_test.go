package dynamics

import (
	"context"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/internal/tasktest"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

func fitted(t *testing.T, task envs.Task, buffer *experience.Buffer) *World {
	w, err := new(Model).Fit(t.Context(), buffer, Fitting{Spec: task.Spec(), Hidden: []int{32, 32}, Updates: 600, Rate: 6e-3, Remember: true, Key: 1})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func explored(t *testing.T, task envs.Task, episodes int) *World {
	_, buffer := tasktest.Explored(t, task, "", 1, episodes)
	return fitted(t, task, buffer)
}

func TestItFindsTheDeadTimeTheSetPointAndTheReward(t *testing.T) {
	for _, deadTime := range []int{3, 8, 20} {
		w := explored(t, tasktest.Plant{DeadTime: deadTime, Origin: 300, Unit: 5}.Task(), 4)
		if w.Delay() < deadTime-1 || w.Delay() > deadTime+2 || w.Held[0] || !w.Held[1] {
			t.Errorf("a dead time of %d gives a delay of %d, and the held values %v", deadTime, w.Delay(), w.Held)
		}
		if found := w.RewardFormula(); !strings.Contains(found, "·|next y − wanted|") || !strings.Contains(found, "·|u − last u|") || w.Formula.Unexplained > 0.001 {
			t.Errorf("the reward is %s", found)
		}
	}
}

func TestItPredictsAnUnseenEpisodeFromItsActions(t *testing.T) {
	task := tasktest.Plant{DeadTime: 5, Origin: 300, Unit: 5}.Task()
	episodes, _ := tasktest.Explored(t, task, "", 1, 7)
	unseen, missed, moved := episodes[6], 0.0, 0.0
	for step, y := range explored(t, task, 6).Predict(unseen)[0] {
		truth := unseen.Observations[2*(step+1)]
		missed, moved = missed+math.Abs(y-truth), moved+math.Abs(truth-300)
	}
	// The hidden load alone moves the plant by 1 on average.
	if missed > tasktest.PlantSteps || moved < 1.5*tasktest.PlantSteps {
		t.Errorf("it misses by %v in all, where the plant moves by %v", missed, moved)
	}
}

func TestASetPointMovesNothingEvenUnderAGoodController(t *testing.T) {
	task := tasktest.Plant{DeadTime: 1, Unit: 1, Baseline: true}.Task()
	_, buffer := tasktest.Explored(t, task, evolve.Baseline, 0.02, 10)
	w := fitted(t, task, buffer)
	step, state, action := w.NewTransitions(1, 16)[0], dense.NewMatrix(w.States, 16), dense.NewMatrix(1, 16)
	state.Row(1)[1] = 1
	if step.Forward(0, state, action); step.Next.Row(0)[0] != step.Next.Row(0)[1] {
		t.Errorf("the plant goes to %v", step.Next.Row(0)[:2])
	}
}

func TestWithLimitsItImaginesSetPointsBeyondThoseSeen(t *testing.T) {
	task := tasktest.Plant{Unit: 1, Steady: true}.Task()
	episodes, plain := tasktest.Explored(t, task, "", 1, 4)
	for _, episode := range episodes {
		episode.Excess = make([]float64, episode.Steps())
	}
	limited := &experience.Buffer{Layout: plain.Layout}
	limited.Layout.Limits = 1
	limited.Add(episodes)
	if got, seen := fitted(t, task, limited), fitted(t, task, plain); !(got.low[1] < seen.low[1] && got.high[1] > seen.high[1]) {
		t.Errorf("they go from %v to %v, and the games' from %v to %v", got.low[1], got.high[1], seen.low[1], seen.high[1])
	}
}

func TestACoarseSensorIsNotHeld(t *testing.T) {
	var steps []experience.Step
	for i := range 400 {
		steps = append(steps, experience.Step{Observation: []float32{float32(i / 20), float32(i / 100 % 2)}, Next: []float32{float32((i + 1) / 20), float32((i + 1) / 100 % 2)}})
	}
	if got := held(steps); got[0] || !got[1] {
		t.Errorf("held: %v", got)
	}
}

func TestItFindsWhereAnEpisodeEndsAndWhatThatCosts(t *testing.T) {
	w := explored(t, tasktest.Plant{Unit: 1, Trip: 1.2}.Task(), 12)
	if len(w.Limits) != 1 {
		t.Fatalf("the limits are %+v", w.Limits)
	}
	l := w.Limits[0]
	unit := w.values()[l.Value]
	at, cost := unit.Shift+unit.Scale*float64(l.Threshold), float64(l.Reward)*w.rewardUnit().Scale
	if unit.Name != "next y" || l.Side != 1 || math.Abs(at-1.2) > 0.03 || math.Abs(cost+100) > 1 {
		t.Errorf("it ends at %s = %v, for %v", unit.Name, at, cost)
	}
}

func TestATasksOwnClockIsNoLimit(t *testing.T) {
	task := tasktest.Plant{Unit: 1, Trip: 1.4}.Task()
	episodes, plain := tasktest.Explored(t, task, "", 1, 12)
	for _, episode := range episodes {
		episode.Terminated = true
	}
	clocked, spec := &experience.Buffer{Layout: plain.Layout}, task.Spec()
	clocked.Add(episodes)
	spec.MaxSteps = 1000
	got, want := fitted(t, envs.Single(spec, nil), clocked), fitted(t, task, plain)
	if len(want.Limits) != 1 || len(got.Limits) != 1 || got.Limits[0].Chance != want.Limits[0].Chance || got.Task(0).Spec().MaxSteps != tasktest.PlantSteps {
		t.Errorf("the limits are %+v, not %+v, and an episode has %d steps", got.Limits, want.Limits, got.Task(0).Spec().MaxSteps)
	}
}

// bent has smooth dynamics and a reward that no line or formula fits, and ends above 0.9.
type bent struct{ x, wanted float64 }

func bentTask() envs.Task {
	spec := envs.Spec{Name: "bent", Version: 1, Observations: 2, MaxSteps: 100, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(bent), nil })
}

func (b *bent) Reset(_ context.Context, seed uint64) ([]float64, error) {
	random := rng.Key(seed).Stream()
	*b = bent{0, random.Uniform(-1, 1)}
	return []float64{b.x, b.wanted}, nil
}

func (b *bent) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	b.x += 0.3*action[0]*(1.5+math.Cos(2*b.x)) - 0.2*b.x
	return envs.Outcome{Observation: []float64{b.x, b.wanted}, Reward: 0.3*math.Sin(3*b.x*action[0]) - (b.x-b.wanted)*(b.x-b.wanted), Terminated: b.x > 0.9}, nil
}

func TestAStepsGradientMatchesFiniteDifferences(t *testing.T) {
	w := explored(t, bentTask(), 20)
	if !w.nonlinear || w.RestSpread == 0 || len(w.Limits) == 0 || len(w.bounded) == 0 || w.Remembers || w.Error > 0.1 {
		t.Fatalf("the model lacks a part, or has a memory that it does not need: %+v", w.Limits)
	}
	const columns = 256
	random, step, g := rng.Key(2).Stream(), w.NewTransitions(1, columns)[0], w.NewGradient(columns)
	driving := dense.NewMatrix(w.driving(), columns)
	state, action := driving.Slice(0, w.States), driving.Slice(w.States, w.Actions)
	w.Stored(state, action, &random)
	for j := range columns {
		g.Reward[j], g.GoesOn[j], g.Doubt[j] = 1, 0.3, 5
	}
	for i := range g.Next.Data {
		g.Next.Data[i] = float32(random.Normal())
	}
	objective := func(row int, by float32) (sums [columns]float64) {
		moved := dense.NewMatrix(w.driving(), columns)
		copy(moved.Data, driving.Data)
		for j := range columns {
			moved.Row(row)[j] += by
		}
		step.Forward(1, moved.Slice(0, w.States), moved.Slice(w.States, w.Actions))
		for j := range sums {
			sums[j] = float64(step.Reward[j] + 0.3*step.GoesOn[j] + 5*step.Doubt[j])
			for i := range w.States {
				sums[j] += float64(g.Next.Row(i)[j] * step.Next.Row(i)[j])
			}
		}
		return sums
	}
	objective(0, 0)
	step.Back(g)
	for row := range w.driving() {
		above, below, wrong := objective(row, 2e-3), objective(row, -2e-3), 0
		for j, got := range g.driving.Row(row) {
			if want := (above[j] - below[j]) / 4e-3; math.Abs(float64(got)-want) > 0.01*(1+math.Abs(want)) {
				wrong++
			}
		}
		if wrong > 3 { // A few straddle a kink.
			t.Errorf("%d gradients by value %d are wrong", wrong, row)
		}
	}
}

func TestAsATaskItScoresControllersAsThePlantDoes(t *testing.T) {
	task := tasktest.Plant{DeadTime: 2, Origin: 300, Unit: 5}.Task()
	w := explored(t, task, 16)
	for _, gain := range []float64{0, 0.1, 0.2} {
		g := &genome.Genome{Shape: genome.Dense(genome.Rectified, 2, 1), Values: []float64{0, -gain, gain}}
		request, rated := evolve.Request{Genome: g, Episodes: 200}, 0.0
		for _, score := range w.Rate(g, 0) {
			rated += score / lanes
		}
		truth, imagined := tasktest.Play(t, task, request)[0].Fitness, tasktest.Play(t, w.Task(0), request)[0].Fitness
		if math.Abs(imagined/truth-1) > 0.15 || math.Abs(rated/truth-1) > 0.2 {
			t.Errorf("a gain of %v scores %v, and in the model %v and %v", gain, truth, imagined, rated)
		}
	}
}

func TestAModelAndItsBufferGiveTheWorldOfItsFit(t *testing.T) {
	w := explored(t, bentTask(), 6)
	if !reflect.DeepEqual(w.World(w.buffer, w.spec), w) {
		t.Error("the worlds differ")
	}
}
