package fmu

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/evolane/evolane/envs/sheet"
)

const (
	// mostListed bounds each list of variables in a draft.
	mostListed = 200
	// mostObserved is the number of outputs that a draft observes.
	mostObserved = 8
)

// Draft returns an experiment file for an FMU, with the variables to choose from. It runs none of its code.
func Draft(path string) ([]byte, error) {
	m, err := readModel(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m.draft(path)
}

func (m model) draft(path string) ([]byte, error) {
	var inputs, outputs, parameters, others []variable
	for _, v := range m.variables {
		switch v.causality {
		case "input":
			inputs = append(inputs, v)
		case "output":
			outputs = append(outputs, v)
		case "parameter":
			parameters = append(parameters, v)
		default:
			// OpenModelica's own names for the states behind outputs
			if !strings.Contains(v.name, "_D_") {
				others = append(others, v)
			}
		}
	}
	if inputs == nil {
		return nil, fmt.Errorf("%s has no inputs, so a controller could set nothing", path)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# %s: FMI %d, with binaries for %s\n", remark(m.name), m.version, remark(cmp.Or(strings.Join(m.platforms, ", "), "no system")))
	out.WriteString("# Fill in the keys without a value, and run: evolane run FILE --allow-command\n\ntask: fmu\noptions:\n")
	seen := slices.Concat(outputs, others, inputs)
	writeKeys(&out, path, inputs, seen[:max(1, min(len(outputs), mostObserved))], parameters)
	for _, list := range []struct {
		title     string
		variables []variable
	}{{"Inputs", inputs}, {"Outputs", outputs}, {"Parameters", parameters}, {"Other variables", others}} {
		writeList(&out, list.title, list.variables)
	}
	return []byte(out.String()), nil
}

// quote writes text for YAML, in which Go's escapes mean the same.
func quote(text string) string { return strconv.Quote(strings.ToValidUTF8(text, "?")) }

// remark writes an FMU's text for a comment, which a line break of any kind would end.
func remark(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
}

// writeKeys takes the inputs with bounds for actions, or else the first one.
func writeKeys(out *strings.Builder, path string, inputs, observed, parameters []variable) {
	line := func(text, comment string) { fmt.Fprintf(out, "%-44s # %s\n", text, comment) }
	bounded := slices.ContainsFunc(inputs, variable.isBounded)
	fmt.Fprintf(out, "  model: %s\n", quote(path))
	line("  step:", "seconds for which an action is held")
	line("  max_steps: 120", "actions in an episode")
	line("  action:", "the inputs that the controller sets, with their bounds")
	var rest []variable
	for i, v := range inputs[:min(len(inputs), mostListed)] {
		switch {
		case v.isBounded():
			fmt.Fprintf(out, "    %s: [%g, %g]\n", quote(v.name), v.low, v.high)
		case !bounded && i == 0:
			line("    "+quote(v.name)+":", "[lowest, highest]")
		default:
			rest = append(rest, v)
		}
	}
	line("  observation:", "what the controller sees: variables, draws, or expressions of them")
	for _, v := range observed {
		fmt.Fprintf(out, "    - %s\n", quote(sheet.Spell(v.name)))
	}
	measured := remark(sheet.Spell(observed[0].name))
	line("  reward:", "paid after each step, such as -abs("+measured+" - wanted)")
	line(`  # draw: {wanted: "uniform(0, 1)"}`, "drawn for each episode, such as a set point")
	if parameters != nil {
		v := parameters[0]
		line(fmt.Sprintf(`  # parameters: {%s: "%g*uniform(0.8, 1.2)"}`, quote(v.name), v.start), "set for each episode")
	}
	if rest != nil {
		v := rest[0]
		line(fmt.Sprintf(`  # inputs: {%s: "%g*(1 + 0.2*sin(time/100))"}`, quote(v.name), v.start), "disturbances; other inputs keep their start values")
	}
	line("# limits: {too_high: "+quote(sheet.Spell(observed[0].name)+" > 1")+"}", "conditions that must never hold")
}

func writeList(out *strings.Builder, title string, variables []variable) {
	if variables == nil {
		return
	}
	var list strings.Builder
	w := tabwriter.NewWriter(&list, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "\n# %s\tunit\tstart\tmin\tmax\t\n", title)
	shown := func(x float64, known bool) string {
		if !known {
			return ""
		}
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	for _, v := range variables[:min(len(variables), mostListed)] {
		fmt.Fprintf(w, "#   %s\t%s\t%s\t%s\t%s\t%.100s\n", remark(sheet.Spell(v.name)), remark(v.unit), shown(v.start, v.settable),
			shown(v.low, math.Abs(v.low) < 1e30), shown(v.high, math.Abs(v.high) < 1e30), remark(v.about))
	}
	_ = w.Flush() // A builder takes all.
	for line := range strings.Lines(list.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
	if more := len(variables) - mostListed; more > 0 {
		fmt.Fprintf(out, "#   and %d more\n", more)
	}
}
