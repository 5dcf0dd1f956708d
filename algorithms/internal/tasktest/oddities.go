// Package tasktest has small tasks that each learner must cope with.
package tasktest

import (
	"context"
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

// Oddity is a point to be brought to 0 in 20 steps, with something that can mislead a learner.
// Without that the best controller earns −0.8, and doing nothing −10.
type Oddity struct {
	Name string
	// spoil changes a step's outcome, given its action.
	spoil func(outcome *envs.Outcome, action float64, random *rng.Stream)
	// least is the score that a good controller reaches without the oddity, and largest bounds its actions.
	least, largest float64
}

// Oddities lists them all.
var Oddities = []Oddity{
	{"an offset in the reward", func(o *envs.Outcome, _ float64, _ *rng.Stream) { o.Reward += 1e6 }, -2, 1},
	{"a rare huge penalty", func(o *envs.Outcome, _ float64, random *rng.Stream) {
		if random.Chance(0.0025) {
			o.Reward -= 1e6
		}
	}, -2, 1},
	{"an input that is constant but for rounding", func(o *envs.Outcome, _ float64, _ *rng.Stream) {
		x := o.Observation[0]
		o.Observation[1] = 0.1 + x - x
	}, -2, 1},
	{"failures after large actions", func(o *envs.Outcome, action float64, random *rng.Stream) {
		if action > 0.6 && random.Chance(0.4) {
			o.Reward = math.NaN()
		}
	}, -3, 0.6},
}

type point struct {
	Oddity
	random rng.Stream
	x      float64
}

// Task returns the task with its oddity.
func (o Oddity) Task() envs.Task {
	spec := envs.Spec{Name: "point", Version: 1, Observations: 2, MaxSteps: 20, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return &point{Oddity: o}, nil })
}

func (p *point) Reset(_ context.Context, seed uint64) ([]float64, error) {
	p.random = rng.Key(seed).Stream()
	p.x = p.random.Uniform(-1, 1)
	return []float64{p.x, 0.1}, nil
}

func (p *point) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	p.x += action[0] / 5
	outcome := envs.Outcome{Observation: []float64{p.x, 0.1}, Reward: -math.Abs(p.x)}
	p.spoil(&outcome, action[0], &p.random)
	return outcome, nil
}

// Check fails unless a controller does well without the oddity, when the spare input is a little off.
func (o Oddity) Check(t *testing.T, controller *genome.Genome) {
	t.Helper()
	largest := -1.0
	plain := Oddity{spoil: func(o *envs.Outcome, action float64, _ *rng.Stream) {
		o.Observation[1], largest = 0.1+1e-9, max(largest, action)
	}}
	runner := rollout.New(plain.Task(), nil, rollout.Options{})
	defer runner.Close()
	results, err := runner.Results(t.Context(), []evolve.Request{{Genome: controller, Episodes: 100}})
	if err != nil || results[0].Fitness < o.least || largest > o.largest {
		t.Errorf("it scores %v with actions up to %v, and should reach %v within %v (%v)", results[0].Fitness, largest, o.least, o.largest, err)
	}
}
