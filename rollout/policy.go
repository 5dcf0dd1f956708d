package rollout

import (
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
}

// NewPolicy returns a policy that is ready for an episode.
func NewPolicy(c control.Controller) *Policy {
	return &Policy{network.New(c.Genome), c.Spec.Actions, envs.NewFrame(c.Spec, 1)}
}

// Reset readies the policy for another episode.
func (p *Policy) Reset() { p.network.Reset() }

// Act returns the action for an observation, which is valid until the next call. Its
// continuous values come first, as a task's simulator takes them.
// A masked task says which choices are legal; nil allows all. In place of a value
// that is not finite, it reads that input's last good one.
func (p *Policy) Act(observation []float64, legal []bool) []float64 {
	p.frame.Legal = legal
	act(p.space, p.network.Step(observation), p.frame)
	for i, high := range p.space.High {
		p.frame.Action[i] = min(p.frame.Action[i], high)
	}
	return p.frame.Action
}
