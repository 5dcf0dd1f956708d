package export

import (
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// tables is a plan laid out for the runnable formats, which all hold the same small
// interpreter. Its nodes and links are in the order in which they are evaluated.
type tables struct {
	Options
	envs.ActionSpace
	*network.Plan
	Title   string
	Layouts *envs.Layouts
	// Names has those of an action in the order that it is written in.
	Names envs.Names
	// WideInputs says that observations and their shifts stay in float64, though the rest is float32.
	WideInputs bool
	// Choosable counts the outputs that actions are made from, and Widest the nodes of the largest stage.
	Choosable, Widest int
	// Limit bounds the inputs that count as readings, and the nodes that have no sigmoid.
	Limit, Clip float64
	// Lowest and Highest bound the observations that count as readings, if the ranges of training are known.
	Lowest, Highest []float64

	Shift, Scale, Biases, Weights                           []float64
	StageEnds, NodeSlots, LinkEnds, Sources, Starts, Counts []int
	// Linear has a 0 or 1 for each hidden node of a rectified network. Those come first, and have no sigmoid.
	Linear []int
	// Places says where each value goes in the action.
	Places []int
}

func tabulate(c Controller, o Options) (*tables, error) {
	g, plan := c.Genome, network.Compile(c.Genome.Shape)
	t := &tables{
		Options: o, ActionSpace: c.Spec.Actions, Plan: plan, Title: titleOf(c), Layouts: c.Spec.Layouts,
		Choosable: c.Spec.Actions.Outputs(), Limit: network.Limit,
	}
	if s := g.Scaling; s != nil {
		t.Shift, t.Scale, t.Clip = s.Shift, s.Scale, s.Clip
	}
	if accepted := c.Trained.Accepted(); accepted != nil {
		t.Lowest, t.Highest = accepted.Low, accepted.High
	}
	for _, stage := range plan.Stages {
		for _, node := range stage {
			t.addNode(node, g)
		}
		t.StageEnds, t.Widest = append(t.StageEnds, len(t.NodeSlots)), max(t.Widest, len(stage))
	}
	for _, choice := range t.Choices {
		t.Starts, t.Counts = append(t.Starts, choice.Start), append(t.Counts, choice.Count)
	}
	var err error
	if t.Places, err = c.ActionPlaces(); err != nil {
		return nil, err
	}
	if t.Names = inOwnOrder(c.Spec.Names, t.Places); o.Float32 {
		err = t.narrow()
	}
	return t, err
}

func (t *tables) addNode(node network.Node, g *genome.Genome) {
	for _, link := range node.Links {
		t.Sources, t.Weights = append(t.Sources, int(link.Source)), append(t.Weights, g.Values[link.Weight])
	}
	t.NodeSlots, t.LinkEnds = append(t.NodeSlots, int(node.Slot)), append(t.LinkEnds, len(t.Sources))
	t.Biases = append(t.Biases, t.BiasSign*g.Values[node.Bias])
	switch node.Activation {
	case network.Sigmoid:
	case network.Rectifier:
		t.Linear = append(t.Linear, 0)
	case network.Linear:
		t.Linear = append(t.Linear, 1)
	}
}

// Reordered says that the task's space has a choice before a continuous action.
func (t *tables) Reordered() bool { return !slices.IsSorted(t.Places) }

// titleOf returns one line of ASCII in which the user's texts are quoted, so that it can follow a comment's mark.
func titleOf(c Controller) string {
	title := fmt.Sprintf("A controller for %+q, exported by evolane.", c.Spec.Name)
	if o := c.Origin; o != nil {
		title += fmt.Sprintf(" Trial %d of %+q", o.Trial, o.Algorithm)
		if o.Batch != "" {
			title += fmt.Sprintf(" in batch %+q", o.Batch)
		}
		title += fmt.Sprintf(", fitness %.6g.", o.Fitness)
	}
	return title
}
