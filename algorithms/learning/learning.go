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
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/internal/rng"
)

// zeroValue is the output that stands for V = 0, so that V runs from −½ to ½.
const zeroValue = 0.5

// Agent is a network that learns. Calls of Act and Learn alternate.
type Agent struct {
	settings evolve.Learning
	// now holds the state that was acted on. next shares its values, and looks ahead.
	now, next *network.Network
	random    rng.Stream

	// explored is the outputs after noise, and pull the work space of backpropagation.
	explored, pull []float64
	continuous     int
}

// New returns an agent that starts from a genome's values. The task reads the
// given number of outputs, of which the first are continuous.
func New(g *genome.Genome, settings evolve.Learning, outputs, continuous int) (*Agent, error) {
	if g.Shape.Wiring != genome.FeedForward {
		return nil, fmt.Errorf("lifetime learning needs a feed-forward network, and this one's wiring is %q", g.Shape.Wiring)
	}
	if g.Shape.Outputs != outputs+1 {
		return nil, fmt.Errorf("lifetime learning needs %d outputs, one of them for the state's value, and the network has %d", outputs+1, g.Shape.Outputs)
	}
	own := *g
	own.Values = slices.Clone(g.Values)
	now := network.New(&own)
	return &Agent{
		settings: settings, now: now, next: network.New(&own),
		explored: make([]float64, outputs), pull: make([]float64, now.Slots), continuous: continuous,
	}, nil
}

// Explore names the stream that exploration draws from.
func (a *Agent) Explore(key rng.Key) { a.random = key.Stream() }

// Values returns the biases and weights as they stand.
func (a *Agent) Values() []float64 { return a.now.Values }

// Act returns the task's outputs with noise, which stay valid until the next call.
func (a *Agent) Act(observation []float64) []float64 {
	for i, y := range a.now.Step(observation)[:len(a.explored)] {
		a.explored[i] = y + a.random.Uniform(-a.settings.Noise, a.settings.Noise)
		if i < a.continuous {
			a.explored[i] = unit(a.explored[i])
		}
	}
	return a.explored
}

// Learn takes what came of the last act: the output chosen for each discrete
// action, the reward, and the next observation, which is nil after a final step.
func (a *Agent) Learn(chosen []int, reward float64, observation []float64) {
	s, critic := &a.settings, len(a.explored)
	outputs, pull := a.now.State[a.now.Inputs:], a.pull[a.now.Inputs:]

	target := zeroValue + float64(s.RewardScale*reward)
	if observation != nil {
		target += float64(s.Discount * (a.next.Step(observation)[critic] - zeroValue))
	}
	δ := unit(target) - outputs[critic]
	pull[critic] = s.Rate * δ
	for i := range a.continuous {
		ε := a.explored[i] - outputs[i]
		pull[i] = s.ActorRate * δ * ε
	}
	for _, i := range chosen {
		pull[i] = s.ActorRate * δ
	}
	backpropagate(a.now, a.pull)
}

// unit keeps x within the range of an output.
func unit(x float64) float64 {
	switch {
	case x < 0:
		return 0
	case x > 1:
		return 1
	}
	return x
}
