// Package control joins a network to the spaces of its task, and gives that a form in JSON.
package control

import (
	"cmp"
	"fmt"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// Controller is a network with the task's rule for turning outputs into actions.
type Controller struct {
	Genome *genome.Genome
	Spec   envs.Spec
	// Origin is optional.
	Origin *Origin
	// Trained is nil if the ranges of the inputs are not known.
	Trained *Trained
}

// Origin says where a champion comes from.
type Origin struct {
	Batch     string  `json:"batch,omitempty"`
	Algorithm string  `json:"algorithm"`
	Trial     int     `json:"trial"`
	Fitness   float64 `json:"fitness"`
	// HeldOut counts the episodes behind the trial's score, where that followed from its length.
	HeldOut int `json:"held_out_episodes,omitempty"`
}

// Check says what is wrong with a controller, if anything.
func (c Controller) Check() error {
	if err := c.Genome.Validate(); err != nil {
		return err
	}
	if !network.GenomeInRange(c.Genome) {
		return fmt.Errorf("a weight, bias, shift or scale is not within ±%g", network.Limit)
	}
	if err := cmp.Or(c.Spec.Actions.Check(), c.Spec.CheckNames(), c.Trained.check(c.Genome.Shape.Inputs)); err != nil {
		return err
	}
	if _, err := c.ActionPlaces(); err != nil {
		return err
	}
	return Fits(c.Genome, c.Spec)
}

// Fits says why a genome cannot control a task, if it cannot. It may have one
// output more than the actions need: the state value of lifetime learning. A
// rectified one may have twice as many, for the deviations of its exploration.
func Fits(g *genome.Genome, spec envs.Spec) error {
	shape, outputs := g.Shape, spec.Actions.Outputs()
	spare := shape.Outputs - outputs
	if shape.Inputs != spec.Observations || spare != 0 && spare != 1 && (spare != outputs || shape.Wiring != genome.Rectified) {
		return fmt.Errorf("the network has %d inputs and %d outputs, but task %q needs %d and %d",
			shape.Inputs, shape.Outputs, spec.Name, spec.Observations, outputs)
	}
	return nil
}
