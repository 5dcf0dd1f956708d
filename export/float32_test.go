package export

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

func TestSigmoid32IsCloseToTheTrueOne(t *testing.T) {
	for z := float32(-100); z < 100; z += 0.003 {
		if got, want := float64(sigmoid32(z)), 1/(1+math.Exp(-float64(z))); math.Abs(got-want) > 5e-7*want+1e-34 {
			t.Fatalf("sigmoid32(%v) is %v, want %v", z, got, want)
		}
	}
}

func TestFloat32FollowsTheNetwork(t *testing.T) {
	for seed := range 100 {
		c, random := randomController(seed), rng.Key(seed).Stream()
		offset := 0.0
		if seed%3 == 0 {
			offset, c.Genome.Scaling = 1e9+0.3, &genome.Scaling{Shift: []float64{1e9, 0, 0}, Scale: []float64{1, 1, 1}}
		}
		policy, err := NewFloat32Policy(c)
		if err != nil {
			t.Fatal(err)
		}
		n := network.New(c.Genome)
		for step := range 5 {
			observation := []float64{offset + random.Normal(), 3 * random.Normal(), []float64{1, math.NaN()}[step%2]}
			got, y := policy.Act(observation, nil), n.Step(observation)
			if chosen := y[int(got[1])]; !(math.Abs(got[0]-(3*y[0]-1)) < 1e-5) || chosen < max(y[1], y[2]) {
				t.Fatalf("seed %d, step %d: the action is %v for the outputs %v", seed, step, got, y)
			}
		}
	}
}

func TestFloat32ChoosesAmongLargeOutputsAsFloat64Does(t *testing.T) {
	c := Controller{
		Genome: &genome.Genome{Shape: genome.Dense(genome.FeedForward, 1, 2), Values: []float64{0, 1, 1, 1}},
		Spec:   envs.Spec{Observations: 1, Actions: envs.ActionSpace{Choices: []envs.Choice{{Count: 2}}}},
	}
	policy, err := NewFloat32Policy(c)
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range []float64{-1000, -50, 0, 5, 50} {
		y := network.New(c.Genome).Step([]float64{x})
		if got := policy.Act([]float64{x}, nil)[0]; (got == 1) != (y[1] > y[0]) {
			t.Errorf("for %v the choice is %v, and the outputs are %v", x, got, y)
		}
	}
}

func TestWhatFloat32CannotHoldIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Controller){
		"bias -1e+20": func(c *Controller) { c.Genome.Values[0] = 1e20 },
		"shift 1e+50": func(c *Controller) {
			c.Genome.Scaling = &genome.Scaling{Shift: []float64{1e50, 0, 0}, Scale: make([]float64, 3)}
		},
		"starts at 20000000": func(c *Controller) { c.Spec.Actions.Choices[0].Start = 2e7 },
	} {
		c := randomController(0)
		spoil(&c)
		if err := (Options{Float32: true}).Write(io.Discard, "c", c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func TestAPrefixIsANameOfC(t *testing.T) {
	for _, prefix := range []string{"2fast", "_x", "a b", "a\n", "é", "x;int y", "int", strings.Repeat("a", 41)} {
		if err := (Options{Prefix: prefix}).Check("c"); err == nil {
			t.Errorf("%q is accepted", prefix)
		}
	}
}
