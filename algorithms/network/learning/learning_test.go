package learning_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/network/learning"
	"github.com/evolane/evolane/exact/rng"
)

// blank returns a dense network whose outputs are all ½.
func blank(wiring genome.Wiring, inputs, outputs int) *genome.Genome {
	return &genome.Genome{Shape: genome.Dense(wiring, inputs, outputs), Values: make([]float64, outputs*(1+inputs))}
}

// inLaneZero lays values out as rows.
func inLaneZero(values ...float64) []float64 {
	rows := make([]float64, len(values)*learning.Width)
	for i, x := range values {
		rows[i*learning.Width] = x
	}
	return rows
}

func load(t testing.TB, c *learning.Class, lane int, g *genome.Genome, settings evolve.Learning) {
	if err := c.Load(lane, &evolve.Request{Genome: g, Learning: &settings}); err != nil {
		t.Fatal(err)
	}
	c.Explore(lane, rng.Key(lane))
}

func TestOneStepFollowsTheRule(t *testing.T) {
	// The outputs are one continuous action, two choices and the critic, whose weight makes V(s′) differ from V(s).
	g := blank(genome.FeedForward, 1, 4)
	g.Weights()[3] = 0.2
	c := learning.NewClass(1, 3, 1)
	load(t, c, 0, g, evolve.Learning{Rate: 0.1, ActorRate: 0.3, Discount: 0.9, Noise: 0.2, RewardScale: 0.05})
	ε := c.Act(inLaneZero(0))[0] - 0.5
	c.Learn(&[learning.Width]learning.Outcome{{Chosen: []int{2}, Reward: 2}}, inLaneZero(1))

	const slope = 5.0 / 4
	δ := 0.05*2 + 0.9*(1/(1+math.Exp(-1))-0.5)
	want := []float64{0.3 * δ * ε * slope, 0, 0.3 * δ * slope, 0.1 * δ * slope, 0, 0, 0, 0.2}
	if got := c.Unload(0); ε == 0 || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-15 }) {
		t.Errorf("with noise %g it learned %v, want %v", ε, got, want)
	}
}

func TestCriticLearnsTheDiscountedReturn(t *testing.T) {
	states := [][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	g, c := blank(genome.FeedForward, 3, 2), learning.NewClass(3, 1, 1)
	load(t, c, 0, g, evolve.Learning{Rate: 0.1, Discount: 0.5, RewardScale: 0.1})
	for step := range 3000 {
		var outcomes [learning.Width]learning.Outcome
		if step%3 == 2 {
			outcomes[0] = learning.Outcome{Reward: 4, Final: true}
		}
		c.Act(inLaneZero(states[step%3]...))
		c.Learn(&outcomes, inLaneZero(states[(step+1)%3]...))
	}
	g.Values = c.Unload(0)
	for i, want := range []float64{0.1, 0.2, 0.4} {
		if got := network.New(g).Step(states[i])[1] - 0.5; math.Abs(got-want) > 1e-6 {
			t.Errorf("state %d has the value %g, want %g", i, got, want)
		}
	}
}

func TestActorLearnsAContinuousActionFromRewardAlone(t *testing.T) {
	best := map[float64]float64{-1: 0.8, 1: 0.3}
	g, c := blank(genome.FeedForward, 1, 2), learning.NewClass(1, 1, 1)
	load(t, c, 0, g, evolve.Learning{Rate: 0.1, ActorRate: 0.5, Noise: 0.1, RewardScale: 1})
	for step := range 10_000 {
		x := float64(step%2*2 - 1)
		miss := c.Act(inLaneZero(x))[0] - best[x]
		c.Learn(&[learning.Width]learning.Outcome{{Reward: -miss * miss, Final: true}}, inLaneZero(x))
	}
	g.Values = c.Unload(0)
	for x, want := range best {
		if got := network.New(g).Step([]float64{x})[0]; math.Abs(got-want) > 0.01 {
			t.Errorf("at %g it does %g, want %g", x, got, want)
		}
	}
}

func TestNoiseKeepsTheOrderOfSaturatedChoices(t *testing.T) {
	for _, biases := range [][]float64{{2, 3}, {-3, -2}} {
		g, c := blank(genome.FeedForward, 1, 3), learning.NewClass(1, 2, 0)
		copy(g.Biases(), biases)
		load(t, c, 0, g, evolve.Learning{Noise: 0.2})
		for range 100 {
			if explored := c.Act(inLaneZero(0)); explored[0] >= explored[learning.Width] {
				t.Fatalf("biases %v gave %g and %g", biases, explored[0], explored[learning.Width])
			}
		}
	}
}

func TestLoadRefusesNetworksThatCannotLearn(t *testing.T) {
	for says, g := range map[string]*genome.Genome{
		"feed-forward":  blank(genome.Recurrent, 1, 2),
		"state's value": blank(genome.FeedForward, 1, 1),
	} {
		if err := learning.NewClass(1, 1, 1).Load(0, &evolve.Request{Genome: g}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

// The networks have the robot's and the game's sizes, and up to 12 hidden nodes.
func BenchmarkLearningStep(b *testing.B) {
	for _, size := range []struct{ inputs, outputs, continuous int }{{16, 2, 2}, {10, 9, 0}} {
		b.Run(fmt.Sprintf("%dx%d", size.inputs, size.outputs+1), func(b *testing.B) {
			c := learning.NewClass(size.inputs, size.outputs, size.continuous)
			g := genometest.Random(1, genome.FeedForward, size.inputs, size.outputs+1)
			for lane := range learning.Width {
				load(b, c, lane, g, evolve.Learning{Rate: 0.01, ActorRate: 0.01, Discount: 0.9, Noise: 0.2})
			}
			observations, outcomes := slices.Repeat([]float64{0.1}, size.inputs*learning.Width), new([learning.Width]learning.Outcome)
			for b.Loop() {
				c.Act(observations)
				c.Learn(outcomes, observations)
			}
			_, links := g.Shape.Size()
			b.ReportMetric(float64(links), "links")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*learning.Width), "ns/agent")
		})
	}
}
