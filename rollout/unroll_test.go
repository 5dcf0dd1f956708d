package rollout_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/locomotion"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

// slider is pushed along a rail, and remembers its past in every way that a robot can. Its critic sees its mass.
func slider(t *testing.T, change func(*locomotion.Rules)) envs.Task {
	t.Helper()
	rules := locomotion.DefaultRules()
	rules.MaxSteps, rules.Draw = 1_000_000, map[string]string{"mass": "uniform(1, 2)"}
	rules.Parameters = map[string]string{"bodies.mass": "mass"}
	rules.Define = map[string]string{"sum": "before(sum, 0) + delay(action, 2) + uniform(0, 1)"}
	rules.Observation.Expression, rules.Privileged, rules.Reward.Expression = []string{"qpos", "qvel", "sum/10"}, []string{"mass"}, "qvel + sum"
	change(&rules)
	robot, err := locomotion.Load(`<mujoco><worldbody><body><joint name="x" type="slide" axis="1 0 0"/><geom size="0.1"/></body></worldbody>
		<actuator><motor joint="x" ctrlrange="-1 1" gear="20"/></actuator></mujoco>`, rules)
	if err != nil {
		t.Fatal(err)
	}
	return robot.Task("slider")
}

func unrollRequest(steps int, spread float32, from *evolve.Paused) evolve.Request {
	shape, inputs, n := dense.Shape{Sizes: []int{3, 16, 1}}, scaling.None(4), netlist.New(3, 1)
	weights := shape.Random(1, 1)
	n.Layers(shape, weights, []int{0, 1, 2})
	inputs.Clip = 100
	unroll := &evolve.Unroll{Steps: steps, Shape: shape, Weights: weights, Scaling: inputs, Spread: []float32{spread}, From: from}
	return evolve.Request{Genome: n.Genome(nil), Seed: 5, Unroll: unroll}
}

func playOne(t *testing.T, task envs.Task, request evolve.Request) evolve.Result {
	t.Helper()
	runner := rollout.New(task, nil, rollout.Options{})
	defer runner.Close()
	results, err := runner.Results(t.Context(), []evolve.Request{request})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func TestPausedLanesGoOnAsWholeEpisodesDo(t *testing.T) {
	task := slider(t, func(*locomotion.Rules) {})
	first := playOne(t, task, unrollRequest(5, 0, nil)).Unrolled
	second := playOne(t, task, unrollRequest(7, 0, &first.Paused)).Unrolled
	rewards := slices.Concat(first.Steps.Rewards, second.Steps.Rewards)
	if whole := playOne(t, task, unrollRequest(12, 0, nil)); !slices.Equal(rewards, whole.Unrolled.Steps.Rewards) || whole.Steps != 12*onpolicy.Lanes {
		t.Errorf("a pause changes the rewards, or there are %d steps", whole.Steps)
	}
	if first.Begun != onpolicy.Lanes || second.Begun != 0 {
		t.Errorf("%d and %d episodes began", first.Begun, second.Begun)
	}
	for lane := range onpolicy.Lanes {
		episode := evolve.Request{Genome: unrollRequest(1, 0, nil).Genome, Seed: uint64(rng.Key(5).At(lane + 1)), MaxSteps: 12, Record: true}
		for step, want := range playOne(t, task, episode).Transitions.Rewards {
			if got := rewards[step*onpolicy.Lanes+lane]; math.Abs(got-want) > 1e-4 {
				t.Fatalf("lane %d earns %v in step %d, and its genome %v", lane, got, step, want)
			}
		}
		if mass := second.Steps.State(0).Row(3)[lane]; mass < 1 || mass > 2 || mass != first.Steps.State(0).Row(3)[lane] {
			t.Fatalf("the critic sees the mass %v in lane %d", mass, lane)
		}
	}
}

func TestAnUnrollTellsHowEachEpisodeEnded(t *testing.T) {
	task := slider(t, func(r *locomotion.Rules) {
		r.MaxSteps, r.End, r.Observation.Expression[2] = 6, "mass > 1.8", "time/dt"
		r.Reward.Expression = "where(mass < 1.2, log(-mass), 1)"
	})
	result := playOne(t, task, unrollRequest(40, 0.3, nil))
	u, counts := result.Unrolled, map[string]int{}
	value := func(state, input int) float32 {
		return u.Steps.State(state / onpolicy.Lanes).Row(input)[state%onpolicy.Lanes]
	}
	for j, next := range u.Steps.Next {
		switch mass := value(j, 3); {
		case mass < 1.2 != (next == onpolicy.Failed) || mass > 1.8 != (next == onpolicy.Ended):
			t.Fatalf("step %d has the mass %v, and leads to %d", j, mass, next)
		case next < 0:
			counts[map[int32]string{onpolicy.Failed: "failed", onpolicy.Ended: "ended"}[next]]++
		case value(int(next), 3) != mass || math.Abs(float64(value(int(next), 2)-value(j, 2)-1)) > 1e-4 || value(int(next), 2) > 6.5:
			t.Fatalf("step %d does not lead to the next state of its episode", j)
		case int(next) != j+onpolicy.Lanes:
			counts["cut"]++
		}
	}
	if len(counts) != 3 || len(u.Scores) != counts["cut"]+counts["ended"] || u.Begun != onpolicy.Lanes+len(u.Scores)+counts["failed"] || result.Failed {
		t.Errorf("the ends are %v, with %d scores and %d starts", counts, len(u.Scores), u.Begun)
	}
	if slices.ContainsFunc(u.Scores, func(score float64) bool { return score != 1 && score != 6 }) {
		t.Errorf("the scores are %v", u.Scores)
	}
}

func TestAnUnrollWithLimitsCountsEarlyEnds(t *testing.T) {
	task, err := slider(t, func(r *locomotion.Rules) { r.MaxSteps, r.End = 6, "mass > 1.8" }).(envs.Limiter).WithLimits([]envs.Limit{{Name: "wall", Condition: "qpos > 9"}})
	if err != nil {
		t.Fatal(err)
	}
	result, ended := playOne(t, task, unrollRequest(40, 0.3, nil)), 0
	for _, next := range result.Unrolled.Steps.Next {
		if next == onpolicy.Ended {
			ended++
		}
	}
	if ended == 0 || result.Safety.EarlyEnds != ended {
		t.Errorf("%d episodes ended in their first step, and it counts %+v", ended, result.Safety)
	}
}

func TestOnlyAPausableTaskUnrolls(t *testing.T) {
	task := slider(t, func(*locomotion.Rules) {})
	for want, run := range map[string]struct {
		task     envs.Task
		requests []evolve.Request
	}{
		"cannot pause": {struct{ envs.Stepper }{task.(envs.Stepper)}, []evolve.Request{unrollRequest(1, 0, nil)}},
		"not for both": {task, []evolve.Request{unrollRequest(1, 0, nil), {Genome: unrollRequest(1, 0, nil).Genome}}},
	} {
		if _, err := rollout.New(run.task, nil, rollout.Options{}).Results(t.Context(), run.requests); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
