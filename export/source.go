package export

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"text/template"

	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

//go:embed templates
var templates embed.FS

// tables is a plan laid out for the templates, which all hold the same small interpreter.
type tables struct {
	envs.ActionSpace
	*network.Plan
	Title   string
	Layouts *envs.Layouts
	// Choosable counts the outputs that actions are made from, and Widest the nodes of the largest stage.
	Choosable, Widest int

	Shift, Scale, Biases, Weights                           []float64
	StageEnds, NodeSlots, LinkEnds, Sources, Starts, Counts []int
}

func tabulate(c Controller) tables {
	g, plan := c.Genome, network.Compile(c.Genome.Shape)
	t := tables{ActionSpace: c.Spec.Actions, Plan: plan, Title: c.title(), Layouts: c.Spec.Layouts, Choosable: c.Spec.Actions.Outputs()}
	if g.Scaling != nil {
		t.Shift, t.Scale = g.Scaling.Shift, g.Scaling.Scale
	}
	for _, stage := range plan.Stages {
		for _, node := range stage {
			for _, link := range node.Links {
				t.Sources, t.Weights = append(t.Sources, int(link.Source)), append(t.Weights, g.Values[link.Weight])
			}
			t.NodeSlots, t.LinkEnds = append(t.NodeSlots, int(node.Slot)), append(t.LinkEnds, len(t.Sources))
			t.Biases = append(t.Biases, plan.BiasSign*g.Values[node.Bias])
		}
		t.StageEnds, t.Widest = append(t.StageEnds, len(t.NodeSlots)), max(t.Widest, len(stage))
	}
	for _, choice := range t.Choices {
		t.Starts, t.Counts = append(t.Starts, choice.Start), append(t.Counts, choice.Count)
	}
	return t
}

// title is one line of ASCII in which the user's texts are quoted, so that it can follow a comment's mark.
func (c Controller) title() string {
	title := fmt.Sprintf("A controller for %+q, exported by evolane.", c.Spec.Name)
	if o := c.Origin; o != nil {
		title += fmt.Sprintf(" Trial %d of %+q in batch %+q, fitness %.6g.", o.Trial, o.Algorithm, o.Batch, o.Fitness)
	}
	return title
}

// writeSource returns the writer for a template.
func writeSource(name string) func(io.Writer, Controller) error {
	return func(w io.Writer, c Controller) error {
		source, err := template.New(name).Funcs(template.FuncMap{"list": list, "json": asJSON}).ParseFS(templates, "templates/"+name)
		if err != nil {
			return err
		}
		return source.Execute(w, tabulate(c))
	}
}

// list returns a slice of numbers as indented lines, with a comma after each.
func list(indent string, numbers any) string {
	const width = 84
	var text strings.Builder
	length := width
	for _, number := range reflect.ValueOf(numbers).Seq2() {
		item := fmt.Sprint(number)
		if _, err := strconv.Atoi(item); err == nil && number.CanFloat() {
			item += ".0"
		}
		if length += len(item) + 2; length > width {
			text.WriteString("\n" + indent)
			length = len(item) + 2
		} else {
			text.WriteString(" ")
		}
		text.WriteString(item + ",")
	}
	if text.Len() == 0 {
		return ""
	}
	return text.String() + "\n"
}

// asJSON also gives a Python literal, for a value without booleans or nulls.
func asJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}
