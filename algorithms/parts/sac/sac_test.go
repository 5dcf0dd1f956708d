package sac

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

func atom(i int) float64 { return experience.Reach * (2*float64(i)/(atoms-1) - 1) }

func TestProjectionIsThatOfBellemare(t *testing.T) {
	random, p, target := rng.Key(1).Stream(), [2]dense.Matrix{}, dense.NewMatrix(atoms, batch)
	for i := range p {
		p[i] = dense.NewMatrix(atoms, batch)
		for at := range p[i].Data {
			p[i].Data[at] = float32(3 * random.Normal())
		}
		p[i].Softmax()
	}
	var share, reward, discount [batch]float32
	for j := range batch {
		share[j], reward[j], discount[j] = float32(j%2), float32(3*random.Normal()), float32(j%5)/4
	}
	project(batch, target.Data, p[0].Data, p[1].Data, share[:], reward[:], discount[:], target.Stride)
	for j := range batch {
		var want [atoms + 1]float64
		for i := range atoms {
			z := min(max(float64(reward[j])+float64(discount[j])*atom(i), atom(0)), atom(atoms-1))
			below, part := math.Modf((z - atom(0)) / (atom(1) - atom(0)))
			mass := float64(p[1-j%2].Row(i)[j])
			want[int(below)] += mass * (1 - part)
			want[int(below)+1] += mass * part
		}
		for i := range atoms {
			if got := float64(target.Row(i)[j]); math.Abs(got-want[i]) > 1e-4 {
				t.Fatalf("sample %d has %v at atom %d, want %v", j, got, i, want[i])
			}
		}
	}
}

// bandit returns a sampler of one-step episodes with random outputs.
func bandit(actions action.Space, legal []bool, reward func(x float64, outputs []float64) float64) experience.Sampler {
	random, r := rng.Key(2).Stream(), &experience.Buffer{Layout: experience.Layout{Observations: 1, Actions: actions}}
	var episodes []*evolve.Transitions
	for range 2000 {
		x, outputs := float64(2*random.Intn(2)-1), make([]float64, actions.Outputs())
		for i := range outputs {
			outputs[i] = random.Float()
		}
		episodes = append(episodes, &evolve.Transitions{
			Observations: evolve.Floats{x, 0}, Outputs: outputs, Rewards: evolve.Floats{reward(x, outputs)}, Legal: append(legal, legal...), Terminated: true,
		})
	}
	r.Add(episodes)
	v := &experience.View{Discount: 0.9, Lookahead: 2, Inputs: make([]scaling.Moments, 1)}
	v.Absorb(r)
	return v.Source(r)
}

func TestTheActorsGradientMatchesFiniteDifferences(t *testing.T) {
	actions := action.Space{Continuous: 2}
	l, round := New(3, 1, actions, 16, 16), Round{Sampler: bandit(actions, nil, func(float64, []float64) float64 { return 0 })}
	l.Temperature.Log = -3
	for i := range l.Critics {
		l.Critics[i].Weights = l.Critics[0].Shape.Random(rng.Key(i), 1)
	}
	r, a := newWorkspace(l), actorUpdate{gradient: l.Actor.Shape.Zeros()}
	loss := func() (sum float64) {
		r.differentiate(&a, round, new(rng.Key(4).Stream()))
		for j := range batch {
			sum += float64(l.Temperature.Alpha()*r.sample.LogDensity[j] - min(r.q[0][j], r.q[1][j]))
		}
		return sum
	}
	biases := l.Actor.Shape.Layer(l.Actor.Weights, 2).Row(16)
	for i, bias := range biases {
		const h = 2e-4
		biases[i] = bias + h
		above := loss()
		biases[i] = bias - h
		want := (above - loss()) / (2 * h)
		biases[i] = bias
		loss()
		if got := float64(l.Actor.Shape.Layer(a.gradient, 2).Row(16)[i]); math.Abs(got-want) > 0.02*math.Abs(want)+0.02 || math.Abs(want) < 0.2 {
			t.Errorf("the gradient by output %d is %v, want %v", i, got, want)
		}
	}
}

func TestTheActorLearnsAMixedActionAmongLegalOptions(t *testing.T) {
	actions := action.SpaceOf(envs.ActionSpace{Low: []float64{-1}, High: []float64{1}, Choices: []envs.Choice{{Count: 3}}, Masked: true})
	sampler := bandit(actions, []bool{true, true, false, true}, func(x float64, outputs []float64) float64 {
		reward := -math.Abs(2*outputs[0] - 1 - x/2)
		if (outputs[1] > outputs[3]) == (x > 0) {
			reward++
		}
		return reward
	})
	l := New(5, 1, actions, 16, 32)
	trainer := NewTrainer(l, nil)
	for i := range 500 {
		trainer.Train(Round{Sampler: sampler, Key: rng.Key(i), Rate: 3e-3, Entropy: -0.5, AlphaRate: 6e-3, Beside: func() {}})
	}
	r, random := newWorkspace(l), rng.Key(6).Stream()
	sampler.Steps(r.batch, &random)
	sums := r.act(r.batch.Now, r.batch.Legal, &random)
	for j := range batch {
		x := math.Copysign(1, float64(r.batch.Now.Row(0)[j]))
		if value := math.Tanh(float64(sums.Row(0)[j])); math.Abs(value-x/2) > 0.15 || float64(r.sample.Action.Row(1)[j]) != x || r.sample.Action.Row(2)[j] > 0 {
			t.Fatalf("at %v the actor does %v, with %v for the first option and %v for the forbidden", x, value, r.sample.Action.Row(1)[j], r.sample.Action.Row(2)[j])
		}
	}
}
