package control

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

const (
	formatName    = "evolane-network"
	formatVersion = 1

	// MaxFileSize is the length of the largest file that [Read] accepts.
	MaxFileSize = 64 << 20
	maxInputs   = 1 << 20
)

var wiringNames = []string{genome.Operons: "operons", genome.FeedForward: "feed-forward", genome.Recurrent: "recurrent", genome.Rectified: "rectified"}

// document is the JSON format, which docs/export.md describes.
type document struct {
	Format  string           `json:"format"`
	Version int              `json:"version"`
	Task    string           `json:"task,omitempty"`
	Origin  *Origin          `json:"origin,omitempty"`
	Wiring  string           `json:"wiring"`
	Inputs  int              `json:"inputs"`
	Outputs int              `json:"outputs"`
	Actions envs.ActionSpace `json:"actions"`
	Layouts *envs.Layouts    `json:"layouts,omitempty"`
	Names   envs.Names       `json:"names,omitzero"`
	Scaling *scaling         `json:"scaling,omitempty"`
	Trained *Trained         `json:"ranges,omitempty"`
	Step    float64          `json:"mutation_step,omitempty"`
	// Gain, BiasSign and Stages follow from the rest. They spare other programs the compiling.
	Gain     float64   `json:"gain,omitempty"`
	BiasSign float64   `json:"bias_sign,omitempty"`
	Stages   [][]int32 `json:"stages,omitempty"`
	Nodes    []node    `json:"nodes"`
	Links    []link    `json:"links"`
}

type scaling struct {
	Shift []float64 `json:"shift"`
	Scale []float64 `json:"scale"`
	Clip  float64   `json:"clip,omitempty"`
}

// The pointers of node and link tell a forgotten field from a zero.
type node struct {
	ID     int32    `json:"id"`
	Bias   *float64 `json:"bias"`
	Operon int32    `json:"operon,omitempty"`
	Linear bool     `json:"linear,omitempty"`
}

type link struct {
	From     *int32   `json:"from"`
	To       *int32   `json:"to"`
	Weight   *float64 `json:"weight"`
	Operon   int32    `json:"operon,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
}

// MarshalJSON returns the json format on one line.
func (c Controller) MarshalJSON() ([]byte, error) {
	g, shape, plan := c.Genome, c.Genome.Shape, network.Compile(c.Genome.Shape)
	d := document{
		Format: formatName, Version: formatVersion, Task: c.Spec.Name, Origin: c.Origin,
		Wiring: wiringNames[shape.Wiring], Inputs: shape.Inputs, Outputs: shape.Outputs, Actions: c.Spec.Actions, Layouts: c.Spec.Layouts, Names: c.Spec.Names,
		Scaling: (*scaling)(g.Scaling), Trained: c.Trained, Step: g.Step, Gain: plan.Gain, BiasSign: plan.BiasSign, Links: []link{},
	}
	for _, stage := range plan.Stages {
		ids := make([]int32, len(stage))
		for i, n := range stage {
			ids[i] = shape.Nodes[n.Bias].ID
		}
		d.Stages = append(d.Stages, ids)
	}
	for i, n := range shape.Nodes {
		d.Nodes = append(d.Nodes, node{n.ID, &g.Biases()[i], n.Operon, n.Linear})
	}
	for i, l := range shape.Links {
		d.Links = append(d.Links, link{&l.From, &l.To, &g.Weights()[i], l.Operon, l.Disabled})
	}
	return json.Marshal(d)
}

// UnmarshalJSON is [Read].
func (c *Controller) UnmarshalJSON(data []byte) (err error) {
	*c, err = Read(data)
	return err
}

// Read parses the json format. The controller's Spec has the task's name and spaces only.
func Read(data []byte) (Controller, error) {
	if len(data) > MaxFileSize {
		return Controller{}, fmt.Errorf("a network file may have at most %d MiB", MaxFileSize>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var head struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return Controller{}, describe(data, err)
	}
	if head.Format != formatName {
		return Controller{}, fmt.Errorf(`not an exported network: "format" is %q, not %q`, head.Format, formatName)
	}
	if head.Version != formatVersion {
		return Controller{}, fmt.Errorf("the network has format version %d, and this build reads version %d", head.Version, formatVersion)
	}
	var d document
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&d); err != nil {
		return Controller{}, describe(data, err)
	}
	return d.controller()
}

// describe adds the line to an error of encoding/json.
func describe(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not JSON in UTF-8: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %q cannot be a JSON %s", line(mismatch.Offset), cmp.Or(mismatch.Field, "a network"), mismatch.Value)
	}
	return err
}

func (d document) checkComplete() error {
	for _, n := range d.Nodes {
		if n.Bias == nil {
			return fmt.Errorf("node %d has no bias", n.ID)
		}
	}
	for i, l := range d.Links {
		if l.From == nil || l.To == nil {
			return fmt.Errorf(`link %d needs "from" and "to"`, i+1)
		}
		if l.Weight == nil {
			return fmt.Errorf("link %d→%d has no weight", *l.From, *l.To)
		}
	}
	return nil
}

func (d document) controller() (Controller, error) {
	if err := d.checkComplete(); err != nil {
		return Controller{}, err
	}
	wiring := slices.Index(wiringNames, d.Wiring)
	if wiring < 0 {
		return Controller{}, fmt.Errorf("unknown wiring %q: choose from %q", d.Wiring, wiringNames)
	}
	if d.Inputs > maxInputs || d.Outputs > maxInputs {
		return Controller{}, fmt.Errorf("a network may have at most %d inputs and as many outputs", maxInputs)
	}
	shape := &genome.Shape{Wiring: genome.Wiring(wiring), Inputs: d.Inputs, Outputs: d.Outputs}
	g := &genome.Genome{Shape: shape, Step: d.Step, Scaling: (*genome.Scaling)(d.Scaling)}
	slices.SortFunc(d.Nodes, func(a, b node) int { return cmp.Compare(a.ID, b.ID) })
	for _, n := range d.Nodes {
		shape.Nodes = append(shape.Nodes, genome.Node{ID: n.ID, Operon: n.Operon, Linear: n.Linear})
		g.Values = append(g.Values, *n.Bias)
	}
	slices.SortFunc(d.Links, func(a, b link) int { return cmp.Or(cmp.Compare(*a.To, *b.To), cmp.Compare(*a.From, *b.From)) })
	for _, l := range d.Links {
		shape.Links = append(shape.Links, genome.Link{From: *l.From, To: *l.To, Operon: l.Operon, Disabled: l.Disabled})
		g.Values = append(g.Values, *l.Weight)
	}
	c := Controller{Genome: g, Spec: envs.Spec{Name: d.Task, Observations: d.Inputs, Actions: d.Actions, Layouts: d.Layouts, Names: d.Names}, Origin: d.Origin, Trained: d.Trained}
	if err := c.Check(); err != nil {
		return Controller{}, err
	}
	if plan := network.Compile(shape); d.Gain != 0 && d.Gain != plan.Gain || d.BiasSign != 0 && d.BiasSign != plan.BiasSign {
		return Controller{}, fmt.Errorf("wiring %q has gain %g and bias_sign %g, not %g and %g", d.Wiring, plan.Gain, plan.BiasSign, d.Gain, d.BiasSign)
	}
	return c, nil
}
