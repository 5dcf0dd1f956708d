package rollout

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// Policy runs a controller in a Go program's own loop. It has the bits of an evaluation,
// except where that would round an action to just above its bound.
type Policy struct {
	network *network.Network
	space   envs.ActionSpace
	frame   *envs.Frame
	guard   *inputGuard
	bad     int
}

// NewPolicy returns a policy that is ready for an episode.
func NewPolicy(c control.Controller) *Policy {
	inputs := c.Genome.Shape.Inputs
	anyNumber := &envs.Ranges{Low: slices.Repeat([]float64{-network.Limit}, inputs), High: slices.Repeat([]float64{network.Limit}, inputs)}
	guard := newInputGuard(cmp.Or(c.Trained.Accepted(), anyNumber), c.Genome)
	return &Policy{network: network.New(c.Genome), space: c.Spec.Actions, frame: envs.NewFrame(c.Spec, 1), guard: guard}
}

// Reset readies the policy for another episode.
func (p *Policy) Reset() {
	p.network.Reset()
	p.guard.reset()
	p.bad = 0
}

// BadInputs returns how many values of the last observation [Policy.Act] did not read.
func (p *Policy) BadInputs() int { return p.bad }

// Act returns the action for an observation, which is valid until the next call. Its
// continuous values come first, as a task's simulator takes them.
// A masked task says which choices are legal; nil allows all. In place of a value
// that is not finite, or far outside its range in training, it reads that input's last good one.
func (p *Policy) Act(observation []float64, legal []bool) []float64 {
	p.frame.Legal, p.bad = legal, p.guard.read(observation)
	act(p.space, p.network.Step(p.guard.readings), p.frame)
	for i, high := range p.space.High {
		p.frame.Action[i] = min(p.frame.Action[i], high)
	}
	return p.frame.Action
}
