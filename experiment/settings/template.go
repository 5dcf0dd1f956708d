package settings

//go:generate go run ./gen

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/rollout"
)

// Template returns a commented experiment file for a task, or for a file that a kind of task drafts one for. It opens the task to find
// its defaults. Those of a task that cannot open without options are left blank.
func Template(ctx context.Context, task string, access catalogue.Access) ([]byte, error) {
	if kind, ok := catalogue.Drafter(task); ok {
		return kind.Draft(task)
	}
	kind, err := catalogue.Find(task)
	if err != nil {
		return nil, err
	}
	// Without a task, any that has steps will do to name the algorithm and its settings.
	problem := evolve.Problem{Inputs: 1, Outputs: 1, StepRewards: true, Unpausable: true, MaxSteps: 1, Actions: envs.ActionSpace{Low: []float64{0}, High: []float64{1}}}
	opened, unopened := catalogue.OpenTask(ctx, experiment.TaskDefinition{Name: task}, access)
	if unopened == nil {
		problem = rollout.Problem(opened)
	}
	preset, err := catalogue.PresetFor(task, problem)
	if err != nil {
		return nil, err
	}
	preset.Algorithm = cmp.Or(preset.Quickest, preset.Algorithm)
	settings, err := preset.Settings(preset.Algorithm, 0)
	if err != nil {
		return nil, err
	}
	t := template{shown: []string{"task", "trials", "seed"}}
	t.WriteString("# Run this file with: evolane run FILE\n# A setting behind a # shows its default. Remove the # to change it.\n")
	if unopened == nil {
		t.shown = append(t.shown, algorithmKey, "evaluations")
		if preset.HeldOutShare == 0 {
			t.shown = append(t.shown, "held_out")
		}
		if preset.Budget(experiment.Stop{}, preset.Algorithm).Steps > 0 {
			t.shown = append(t.shown, "steps")
		}
	} else {
		t.WriteString("# Those without a value follow from the task's dimensions, which are known once it can be opened.\n")
		t.blank = append(variantSchema(), field{key: algorithmKey}, field{key: "evaluations"}, field{key: "steps"})
	}
	t.WriteString("\n")
	t.line("task", kind.Summary, &node{kind: text, text: task})
	if kind.Options != nil {
		t.fields(optionsSchema(kind), kind.Options())
	}
	batch := sharedDefaults(preset, !catalogue.BuiltIn(task))
	batch.Stop = preset.Budget(experiment.Stop{Strict: true}, preset.Algorithm)
	t.fields(schemaOf(sharedType, ""), batch)
	t.fields(slices.DeleteFunc(variantSchema(), func(f field) bool { return !f.readBy(preset.Algorithm, problem) }), settings)
	t.WriteString(studyExample)
	return t.Bytes(), t.err
}

const studyExample = `
## Other algorithms have other settings: see docs/settings.md.
## To compare settings, list variants or sweep a grid.
## variants:
##   - label: small
##     population: 50
##   - label: large
##     population: 400
## sweep:
##   episodes: [1, 2, 4]
`

// template writes settings under their full keys, so that each line can be uncommented alone.
type template struct {
	bytes.Buffer
	// shown are the keys that are not commented out.
	shown []string
	// blank holds those whose defaults are not known.
	blank   schema
	section string
	err     error
}

func (t *template) fields(fields schema, owner any) {
	for _, f := range fields {
		value, err := encode(f.in(owner))
		if err != nil {
			t.err = err
			return
		}
		if section := f.key[:strings.LastIndex(f.key, ".")+1]; section != t.section {
			t.section = section
			t.WriteString("\n")
		}
		if f.key == algorithmKey {
			value = value.children[0]
		}
		if _, unknown := t.blank.find(f.key); unknown || f.typ == fileType && f.in(owner).IsZero() {
			value = nil
		}
		t.line(f.key, f.help, value)
	}
}

func (t *template) line(key, help string, value *node) {
	line := []byte(key + ":")
	if value != nil {
		value.key = key
		var err error
		if line, err = (&node{kind: mapping, children: []*node{value}}).yaml(1); err != nil {
			t.err = err
		}
	}
	setting := strings.TrimSpace(string(line))
	if !slices.Contains(t.shown, key) {
		setting = "# " + setting
	}
	fmt.Fprintf(t, "%-36s # %s\n", setting, help)
}

// Reference returns a Markdown table of every setting, and one for each kind of task with options.
func Reference() string {
	var out strings.Builder
	table := func(fields schema) {
		out.WriteString("| Key | Type | Meaning |\n|---|---|---|\n")
		for _, f := range fields {
			fmt.Fprintf(&out, "| `%s` | %s | %s |\n", f.key, typeName(f.typ), strings.ReplaceAll(f.help, "|", `\|`))
		}
	}
	out.WriteString("### The whole batch\n\n")
	table(schemaOf(sharedType, ""))
	out.WriteString("\n### Each variant\n\n")
	table(variantSchema())
	for _, kind := range catalogue.Tasks() {
		if kind.Options != nil {
			fmt.Fprintf(&out, "\n### Options of `%s`\n\n", kind.Name)
			table(optionsSchema(kind))
		}
	}
	return out.String()
}

func typeName(t reflect.Type) string {
	value := reflect.Zero(t)
	switch {
	case t == rawType:
		return "any"
	case t == fileType || t == nodeType:
		return "path"
	case t == durationType:
		return "duration"
	case t.Kind() == reflect.Pointer:
		return typeName(t.Elem())
	case t.Kind() == reflect.String || readsText(t):
		return "text"
	case value.CanInt() || value.CanUint():
		return "count"
	case value.CanFloat():
		return "number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "list"
	}
	return "section"
}
