// Package learning lets a network's weights learn while it acts. It is the
// actor-critic form of Shibata's direct-vision-based reinforcement learning that
// DNEAT uses: the network's last output is the state's value V, and after each
// step backpropagation moves the outputs toward targets made from
//
//	δ = r + γ·V(s′) − V(s).
//
// The critic's target is V(s) + δ. A continuous output a that acted as a + ε has
// the target a + δ·ε. Of a discrete action only the chosen output is trained,
// toward a + δ.
package learning

import (
	"cmp"
	"fmt"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Width is the number of agents in a [Class].
const Width = lanes.Width

// zeroValue is the output that stands for V = 0, so that V runs from −½ to ½.
const zeroValue = 0.5

// Class is a vector of agents that learn side by side, each on its own. Value i
// of a lane is at i*Width+lane. Calls of Act and Learn alternate.
type Class struct {
	networks *network.Plastic
	agents   [Width]agent
	// The task reads all outputs before the critic's. The first are continuous.
	continuous, critic int
	// explored is the outputs after noise.
	outputs, explored, pulls []float64
}

// agent has no settings while its lane is empty.
type agent struct {
	*evolve.Learning
	random rng.Stream
}

// Outcome is what came of a lane's act.
type Outcome struct {
	// Chosen has the output that won for each discrete action.
	Chosen []int
	Reward float64
	// Final says that no state follows, so that V(s′) is 0.
	Final bool
}

// NewClass returns empty lanes for a task that reads the given number of outputs,
// of which the first are continuous.
func NewClass(inputs, outputs, continuous int) *Class {
	return &Class{
		networks: network.NewPlastic(inputs, outputs+1), continuous: continuous, critic: outputs,
		explored: make([]float64, outputs*Width), pulls: make([]float64, (outputs+1)*Width),
	}
}

// Load puts a request's genome in an empty lane.
func (c *Class) Load(lane int, request *evolve.Request) error {
	shape := request.Genome.Shape
	if shape.Wiring != genome.FeedForward {
		return fmt.Errorf("lifetime learning needs a feed-forward network, and this one's wiring is %q", shape.Wiring)
	}
	if shape.Outputs != c.critic+1 {
		return fmt.Errorf("lifetime learning needs %d outputs, one of them for the state's value, and the network has %d", c.critic+1, shape.Outputs)
	}
	c.networks.Load(lane, request.Genome, cmp.Or(request.WeightLimit, network.Limit))
	c.agents[lane].Learning = request.Learning
	return nil
}

// Unload empties a lane, and returns the biases and weights that it learned.
func (c *Class) Unload(lane int) []float64 {
	c.agents[lane].Learning = nil
	return c.networks.Unload(lane)
}

// Explore names the stream that a lane's noise comes from.
func (c *Class) Explore(lane int, key rng.Key) { c.agents[lane].random = key.Stream() }

// Act returns the task's outputs with noise, which stay valid until the next call.
func (c *Class) Act(observations []float64) []float64 {
	c.outputs = c.networks.Step(observations)
	for lane := range c.agents {
		a := &c.agents[lane]
		if a.Learning == nil {
			continue
		}
		for at := lane; at < len(c.explored); at += Width {
			y, ε := c.outputs[at], a.random.Uniform(-a.Noise, a.Noise)
			if at < c.continuous*Width {
				c.explored[at] = unit(y + ε)
			} else {
				// Plain noise would choose by chance among saturated outputs, and a controller
				// that came to rely on that would fail without it.
				c.explored[at] = y + float64(ε*4*y*(1-y))
			}
		}
	}
	return c.explored
}

// Learn takes what came of the last acts, and the observations that followed.
func (c *Class) Learn(outcomes *[Width]Outcome, observations []float64) {
	next := c.networks.Peek(observations)
	clear(c.pulls)
	for lane := range c.agents {
		a, outcome, critic := c.agents[lane].Learning, &outcomes[lane], c.critic*Width+lane
		if a == nil {
			continue
		}
		target := zeroValue + float64(a.RewardScale*outcome.Reward)
		if !outcome.Final {
			target += float64(a.Discount * (next[lane] - zeroValue))
		}
		δ := unit(target) - c.outputs[critic]
		c.pulls[critic] = a.Rate * δ
		for at := lane; at < c.continuous*Width; at += Width {
			ε := c.explored[at] - c.outputs[at]
			c.pulls[at] = a.ActorRate * δ * ε
		}
		for _, i := range outcome.Chosen {
			c.pulls[i*Width+lane] = a.ActorRate * δ
		}
	}
	c.networks.Ascend(c.pulls)
}

// unit keeps x within the range of an output. The built-in min and max take longer, over NaN.
func unit(x float64) float64 {
	switch {
	case x < 0:
		return 0
	case x > 1:
		return 1
	}
	return x
}
