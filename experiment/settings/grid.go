package settings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

// MaxPoints bounds a grid of a task's options.
const MaxPoints = 1000

// Alter returns a resolved experiment with another seed, or other options, limits, set points or settings of
// its simulator, given as in an [Input]. Its description of the task stays as it was.
func Alter(e experiment.Experiment, flags map[string]string, set []string) (_ experiment.Experiment, err error) {
	for name, value := range flags {
		if e, err = alter(e, []string{name + "=" + value}, "--"+name); err != nil {
			return e, err
		}
	}
	return alter(e, set, "--set")
}

func alter(e experiment.Experiment, set []string, source string) (experiment.Experiment, error) {
	kind, err := catalogue.Find(e.Task.Name)
	if err != nil || len(set) == 0 {
		return e, err
	}
	options, err := kind.DecodeOptions(e.Task)
	if err != nil {
		return e, err
	}
	batch, all := shared{Seed: e.Seed, Simulator: e.Simulator, Limits: e.Task.Limits, SetPoints: e.SetPoints}, schemaFor(kind)
	var stored layer
	for _, f := range all {
		owner := options
		if slices.Contains([]string{"seed", "limits", "set_points"}, f.key) || strings.HasPrefix(f.key, "simulator.") {
			owner = batch
		} else if !isOption(f.key) {
			continue
		}
		written, err := encode(f.in(owner))
		if err != nil {
			return e, err
		}
		stored = append(stored, &assignment{field: f, written: written})
	}
	given, err := all.set(nil, stored, set, source)
	if err != nil {
		return e, err
	}
	for _, a := range given {
		if stored.get(a.field.key) == nil {
			return e, fmt.Errorf("%s: %q is a setting of the search, and not of the task", source, a.field.key)
		}
	}
	given.applyTo(&batch)
	if e.Seed, e.Simulator, e.Task.Limits, e.SetPoints = batch.Seed, batch.Simulator, batch.Limits, batch.SetPoints; options == nil {
		return e, nil
	}
	given.applyTo(options)
	if err = gatherParts(options); err == nil {
		e.Task.Options, err = json.Marshal(options)
	}
	return e, err
}

func isOption(key string) bool { return strings.HasPrefix(canonical(key), "options.") }

// Grid returns each combination of some values of a task's options, given as
// "options.key=a,b,c". The last key changes fastest. Without any, it has one point.
func Grid(e experiment.Experiment, sweep []string) (experiment.Grid, error) {
	grid := experiment.Grid{Points: []experiment.Point{{Task: e.Task}}}
	for _, axis := range sweep {
		key, list, ok := strings.Cut(axis, "=")
		values := splitValues(list)
		switch key = strings.TrimSpace(key); {
		case !ok || slices.Contains(values, ""):
			return grid, fmt.Errorf("--sweep: %s is not of the form options.key=a,b,c", quote(axis))
		case !isOption(key):
			return grid, fmt.Errorf("--sweep: %s is not one of the task's options, whose keys are like options.parameters.mass", quote(key))
		case slices.Contains(grid.Keys, key):
			return grid, fmt.Errorf("--sweep: %s is swept twice", quote(key))
		case len(values)*len(grid.Points) > MaxPoints:
			return grid, fmt.Errorf("--sweep: with %s the grid has %d points, and the limit is %d", quote(key), len(values)*len(grid.Points), MaxPoints)
		case len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values):
			return grid, fmt.Errorf("--sweep: %s has a value twice", quote(key))
		}
		var points []experiment.Point
		for _, point := range grid.Points {
			for _, value := range values {
				e.Task = point.Task
				altered, err := alter(e, []string{key + "=" + value}, "--sweep")
				if err != nil {
					return grid, err
				}
				points = append(points, experiment.Point{Values: append(slices.Clone(point.Values), value), Task: altered.Task})
			}
		}
		grid = experiment.Grid{Keys: append(grid.Keys, key), Points: points}
	}
	return grid, nil
}

// splitValues splits at the commas outside brackets and double quotes, so that a value may be an expression or a list.
func splitValues(list string) (values []string) {
	start, depth, quoted := 0, 0, false
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			values, start = append(values, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return append(values, strings.TrimSpace(list[start:]))
}
