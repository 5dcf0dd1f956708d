package export

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// mostCurvedLinks is where Graphviz is told to lay out with less care, which saves it time.
const mostCurvedLinks = 2000

// dotName returns the ith name as text within a label, or else its role and number.
func dotName(names []string, role string, i int) string {
	if i >= len(names) {
		return fmt.Sprint(role, " ", i)
	}
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(strings.ToValidUTF8(names[i], "?"))
}

// writeDot draws the enabled links for Graphviz: blue if positive, red if
// negative, and the wider the heavier.
func writeDot(w io.Writer, c Controller, _ Options) error {
	g, shape := c.Genome, c.Genome.Shape
	var dot strings.Builder
	line := func(format string, values ...any) { fmt.Fprintf(&dot, format+"\n", values...) }
	line("// %s\ndigraph controller {\n\trankdir=LR\n\tnode [fontsize=10]", titleOf(c))
	if _, links := shape.Size(); links > mostCurvedLinks {
		line("\tgraph [splines=line, nslimit=1, mclimit=0.1]")
	}
	line("\t{\n\t\trank=source")
	for i := range shape.Inputs {
		label := dotName(c.Spec.Names.Observations, "in", i)
		if t := c.Trained; t != nil {
			label += fmt.Sprintf(`\n%.4g to %.4g`, t.Low[i], t.High[i])
		}
		line("\t\t%d [shape=box, label=\"%s\"]", i, label)
	}
	line("\t}\n\t{\n\t\trank=sink")
	// A choice has several outputs, so only a continuous action names one.
	actions := c.Spec.Names.Actions[:min(len(c.Spec.Names.Actions), len(c.Spec.Actions.Low))]
	for i, node := range shape.Nodes[:shape.Outputs] {
		line("\t\t%d [shape=box, style=rounded, label=\"%s\\nbias %.3g\"]", node.ID, dotName(actions, "out", i), g.Biases()[i])
	}
	line("\t}")
	for i, node := range shape.Nodes[shape.Outputs:] {
		kind := ""
		if node.Operon > 0 {
			kind = fmt.Sprintf("operon %d\\n", node.Operon)
		} else if node.Linear {
			kind = `linear\n`
		}
		line("\t%d [label=\"%sbias %.3g\"]", node.ID, kind, g.Biases()[shape.Outputs+i])
	}
	heaviest := math.SmallestNonzeroFloat64
	for _, weight := range g.Weights() {
		heaviest = max(heaviest, math.Abs(weight))
	}
	for i, link := range shape.Links {
		weight, colour := g.Weights()[i], "#0072b2"
		if weight < 0 {
			colour = "#d55e00"
		}
		if !link.Disabled {
			line("\t%d -> %d [color=%q, penwidth=%.2f, tooltip=\"%g\"]", link.From, link.To, colour, 0.2+3*math.Abs(weight)/heaviest, weight)
		}
	}
	line("}")
	_, err := io.WriteString(w, dot.String())
	return err
}
