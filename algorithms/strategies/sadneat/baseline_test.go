package sadneat

import (
	"context"
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
)

// regulated is holding against a steady pull, with a PID controller as its baseline.
type regulated struct {
	holding
	// freezes chooses between the two guards against windup.
	freezes        bool
	integral, last float64
}

func (r *regulated) Reset(ctx context.Context, seed uint64) ([]float64, error) {
	observation, err := r.holding.Reset(ctx, seed)
	r.integral, r.last = 0.1, r.x
	return observation, err
}

func (r *regulated) Step(ctx context.Context, action []float64) (envs.Outcome, error) {
	r.x -= 0.1
	return r.holding.Step(ctx, action)
}

func (r *regulated) Advise(context.Context, int) ([]float64, error) {
	wanted := 1.2*(r.goal-r.x) - 0.5*(r.x-r.last) + r.integral
	action := min(max(wanted, -1), 1)
	if r.last = r.x; action == wanted || !r.freezes {
		r.integral += (action - r.integral) / 8
	}
	return []float64{action}, nil
}

func TestTheFirstChampionCopiesAPIDController(t *testing.T) {
	for _, freezes := range []bool{false, true} {
		plant := regulated{holding: holding{origin: 300, unit: 7}, freezes: freezes}
		spec := plant.task().Spec()
		spec.Baseline, spec.MaxSteps = "PID", 40
		task := envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(plant), nil })
		b := newBench(t, task, nil, unchanged).runTo((1 + 6) * spec.MaxSteps)
		copied := b.newest
		if b.runTo(15 * spec.MaxSteps); b.champion != copied {
			t.Errorf("freezes %t: a trial that ended before the copy's exam would not have it in its final", freezes)
		}
		b.state.Wait = math.MaxInt32
		if b.runTo(40 * spec.MaxSteps); b.newest != copied {
			t.Errorf("freezes %t: a network that has sat no exam may replace the copy in the final", freezes)
		}
		for seed := range uint64(20) {
			own := evolve.Request{Genome: b.champion, Seed: seed, Trace: true}
			theirs := own
			theirs.Policy = evolve.Baseline
			both := b.play([]evolve.Request{own, theirs})
			for step, want := range both[1].Trace.Actions[0].Values {
				if got := both[0].Trace.Actions[0].Values[step]; math.Abs(got-want) > 0.03 {
					t.Fatalf("freezes %t, seed %d, step %d: the action is %v, and the baseline's %v", freezes, seed, step, got, want)
				}
			}
		}
	}
}
