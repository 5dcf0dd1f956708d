package tasktest

import (
	"context"
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

// Plant is a first-order lag with a dead time, a noisy sensor, a hidden load and a set point that jumps:
//
//	y′ = 0.9·y + 0.2·(an earlier action + load),   reward = −|y′ − set point| − 0.1·|the action's change|
//
// Its baseline is a PI controller with Skogestad's (2003) gains.
type Plant struct {
	DeadTime int
	// Origin and Unit are those of what is observed. The reward has that unit too.
	Origin, Unit float64
	// Trip, unless it is 0, is the y above which an episode ends at a cost of 100.
	Trip float64
	// Steady keeps the set point and the load through an episode.
	Steady, Baseline bool
}

// PlantSteps is the length of an episode.
const PlantSteps = 120

// Task returns the plant as a task.
func (p Plant) Task() envs.Task {
	spec := envs.Spec{
		Name: "plant", Version: 1, Observations: 2, MaxSteps: PlantSteps, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}},
		Names: envs.Names{Observations: []string{"y", "wanted"}, Actions: []string{"u"}},
	}
	if p.Baseline {
		spec.Baseline = "PI"
	}
	return envs.Single(spec, func(context.Context) (envs.Environment, error) { return &lag{Plant: p}, nil })
}

type lag struct {
	Plant
	random                           rng.Stream
	y, seen, wanted, load, integrals float64
	actions                          []float64
}

func (l *lag) Reset(_ context.Context, seed uint64) ([]float64, error) {
	*l = lag{Plant: l.Plant, random: rng.Key(seed).Stream(), actions: make([]float64, l.DeadTime+1)}
	l.wanted, l.load = l.random.Uniform(-1, 1), l.random.Uniform(-0.2, 0.2)
	return l.observe(), nil
}

func (l *lag) observe() []float64 {
	l.seen = math.FMA(0.01, l.random.Normal(), l.y)
	return []float64{math.FMA(l.seen, l.Unit, l.Origin), math.FMA(l.wanted, l.Unit, l.Origin)}
}

func (l *lag) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	now := len(l.actions)
	l.actions = append(l.actions, action[0])
	l.y = math.FMA(0.9, l.y, 0.2*(l.actions[now-l.DeadTime]+l.load))
	cost, tripped := math.FMA(0.1, math.Abs(action[0]-l.actions[now-1]), math.Abs(l.y-l.wanted)), l.Trip != 0 && l.y > l.Trip
	if tripped {
		cost += 100
	}
	if !l.Steady && now%40 == 0 {
		l.wanted = l.random.Uniform(-1, 1)
	} else if !l.Steady && now%40 == 20 {
		l.load = l.random.Uniform(-0.2, 0.2)
	}
	return envs.Outcome{Observation: l.observe(), Reward: -cost * l.Unit, Terminated: tripped}, nil
}

// Advise implements [envs.Adviser].
func (l *lag) Advise(context.Context, int) ([]float64, error) {
	push := float64(9.5 / 4 / (float64(l.DeadTime) + 0.5) * (l.wanted - l.seen))
	u := min(max(push+l.integrals, -1), 1)
	l.integrals += (u - l.integrals) / 9.5
	return []float64{u}, nil
}

// Play returns the results of some requests.
func Play(t testing.TB, task envs.Task, requests ...evolve.Request) []evolve.Result {
	t.Helper()
	runner := rollout.New(task, nil, rollout.Options{})
	defer runner.Close()
	results, err := runner.Results(t.Context(), requests)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// Explored returns some episodes of noise around a fixed policy, or around the middle if that is empty, and a buffer of them.
func Explored(t testing.TB, task envs.Task, policy evolve.FixedPolicy, noise float64, episodes int) ([]*evolve.Transitions, *experience.Buffer) {
	spec := task.Spec()
	blank, all := netlist.New(spec.Observations, spec.Actions.Outputs()).Genome(nil), []*evolve.Transitions{}
	for seed := range episodes {
		request := evolve.Request{Genome: blank, Policy: policy, Seed: uint64(seed), Episodes: 1, Record: true, Explore: &evolve.Explore{Scale: noise, Correlation: 0.7}}
		all = append(all, Play(t, task, request)[0].Transitions)
	}
	buffer := &experience.Buffer{Layout: experience.Layout{Observations: spec.Observations, Actions: action.SpaceOf(spec.Actions), Robust: true}}
	buffer.Add(all)
	return all, buffer
}
