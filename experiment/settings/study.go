package settings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/spelling"
)

const maxLabel = 200

// entry is a variant before its settings are resolved.
type entry struct {
	// label is empty where the algorithm's name serves.
	label     string
	algorithm string
	// own holds the entry's settings in the file, and swept its point of the grid.
	own, swept layer
	from       origin
}

// axis holds the values of a swept setting.
type axis []*assignment

// readEntries reads a file's list of variants. One with several algorithms becomes several.
func (s schema) readEntries(variants *node) ([]entry, error) {
	if variants == nil {
		return []entry{{}}, nil
	}
	if variants.kind != list || len(variants.children) == 0 || len(variants.children) > experiment.MaxVariants {
		return nil, variants.from.errorf(`"variants" must list from 1 to %d variants, each starting like "- label: small"`, experiment.MaxVariants)
	}
	var entries []entry
	for _, n := range variants.children {
		if n.kind != mapping {
			return nil, n.from.errorf(`a variant has keys such as "label" and "algorithm", and this one is %s`, n.describe())
		}
		e := entry{from: n.from}
		if err := slices.Concat(s, schemaOf(labelledType, "")).collect(&e.own, n, ""); err != nil {
			return nil, err
		}
		for _, a := range e.own {
			if a.field.owner != settingsType && a.field.owner != labelledType && a.field.key != algorithmKey {
				return nil, sharedError(a.field, a.written.from)
			}
		}
		var l labelled
		e.own.applyTo(&l)
		e.label = l.Label
		if utf8.RuneCountInString(e.label) > maxLabel || strings.ContainsFunc(e.label, unprintable) {
			return nil, n.from.errorf("label: %s must be one line of at most %d printable characters", quote(e.label), maxLabel)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// unprintable lets joiners pass, which emoji and some scripts need.
func unprintable(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }

func sharedError(f field, from origin) error {
	if strings.HasPrefix(f.key, "options.") {
		return from.errorf("%q is the same for all variants of a batch: run one batch for each value, or test a controller on them with evaluate --sweep", f.key)
	}
	return from.errorf("%q is the same for all variants of a batch: run one batch for each value", f.key)
}

// readSweep reads the axes of a file's grid.
func (s schema) readSweep(sweep *node, prefix string) ([]axis, error) {
	if sweep == nil {
		return nil, nil
	}
	if sweep.kind != mapping {
		return nil, sweep.from.errorf(`"sweep" has keys with lists, like "population: [100, 200]", and was given %s`, sweep.describe())
	}
	var axes []axis
	for _, n := range sweep.children {
		key := prefix + n.key
		if _, ok := s.section(key); ok && n.kind == mapping {
			inner, err := s.readSweep(n, key+".")
			if err != nil {
				return nil, err
			}
			axes = append(axes, inner...)
			continue
		}
		a, err := s.readAxis(key, n)
		if err != nil {
			return nil, err
		}
		axes = append(axes, a)
	}
	return axes, nil
}

// sweepNode puts --sweep flags into the form that a file has.
func sweepNode(flags []string) (*node, error) {
	from := origin{source: "--sweep"}
	sweep := &node{kind: mapping, from: from}
	for _, flag := range flags {
		key, values, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, from.errorf("%s is not of the form key=a,b,c", quote(flag))
		}
		n := &node{kind: list, from: from}
		for value := range strings.SplitSeq(values, ",") {
			n.children = append(n.children, &node{kind: text, text: strings.TrimSpace(value), from: from})
		}
		if err := sweep.add(key, n); err != nil {
			return nil, err
		}
	}
	return sweep, nil
}

func (s schema) readAxis(key string, values *node) (axis, error) {
	f, ok := s.find(key)
	switch {
	case !ok:
		return nil, s.unknown(key, values)
	case f.key == algorithmKey:
		return nil, values.from.errorf(`%q needs no sweep: give it a list, as in --algorithm mbeann,neat`, f.key)
	case f.owner != settingsType:
		return nil, sharedError(f, values.from)
	case len(values.items()) == 0 || len(values.items()) > experiment.MaxVariants:
		return nil, values.from.errorf("%s: a sweep has from 1 to %d values", f.key, experiment.MaxVariants)
	}
	var a axis
	for _, item := range values.items() {
		var l layer
		if err := l.add(f, key, item); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(a, func(earlier *assignment) bool { return earlier.text() == l[0].text() }) {
			return nil, item.from.errorf("%s: the sweep has %s twice", f.key, item.describe())
		}
		a = append(a, l[0])
	}
	return a, nil
}

// text spells a value the same way however it was written.
func (a *assignment) text() string {
	encoded, _ := json.Marshal(a.value.Interface())
	return strings.Trim(string(encoded), `"`)
}

// algorithms returns the names that an assignment lists, in a list or with commas.
func (a *assignment) algorithms() ([]string, error) {
	var known, names []string
	for _, algorithm := range registry.Algorithms() {
		known = append(known, algorithm.Name)
	}
	for name := range strings.SplitSeq(strings.Join(a.value.Interface().([]string), ","), ",") {
		name = strings.TrimSpace(name)
		switch lower := strings.ToLower(name); {
		case !slices.Contains(known, lower):
			// The trial knows why some combinations of parts do not exist.
			return nil, a.written.from.errorf("%w%s", trial.Config{Algorithm: name}.Validate(), spelling.Hint(name, known))
		case slices.Contains(names, lower):
			return nil, a.written.from.errorf("the algorithm %q is named twice", name)
		default:
			names = append(names, lower)
		}
	}
	return names, nil
}

// crossAlgorithms gives each entry one algorithm. Those that name none get each
// of the common ones. If a flag or variable chose these, it also selects among
// the entries that name their own, whose labels would otherwise mislead.
func crossAlgorithms(entries []entry, common []string, chosen *assignment) ([]entry, error) {
	var crossed []entry
	for _, e := range entries {
		names := common
		if own := e.own.get(algorithmKey); own != nil {
			var err error
			if names, err = own.algorithms(); err != nil {
				return nil, err
			}
		}
		for _, name := range names {
			variant := e
			variant.algorithm = name
			if e.label == "" || len(names) > 1 {
				variant.label = strings.TrimSpace(name + " " + e.label)
			}
			if e.label == "" && len(entries) > 1 {
				variant.label += e.own.suffix()
			}
			if chosen == nil || slices.Contains(common, name) {
				crossed = append(crossed, variant)
			}
		}
	}
	for _, name := range common {
		if chosen != nil && !slices.ContainsFunc(crossed, func(e entry) bool { return e.algorithm == name }) {
			return nil, chosen.written.from.errorf("no variant of the file uses the algorithm %q", name)
		}
	}
	return crossed, nil
}

// suffix tells a variant from others by its settings.
func (l layer) suffix() string {
	var s strings.Builder
	for _, a := range l {
		if a.field.owner == settingsType {
			fmt.Fprintf(&s, " %s=%s", a.field.key, a.text())
		}
	}
	return s.String()
}

// crossAxes makes the grid. The last axis changes fastest. An algorithm that does not
// read a setting stays one variant, unless none reads it, which draws a warning.
func crossAxes(entries []entry, axes []axis, problem evolve.Problem) ([]entry, error) {
	for i, values := range axes {
		first := values[0]
		if slices.ContainsFunc(axes[:i], func(earlier axis) bool { return earlier[0].field.key == first.field.key }) {
			return nil, first.written.from.errorf("%q is swept twice", first.field.key)
		}
		reads := func(e entry) bool { return first.field.readBy(e.algorithm, problem) }
		read := slices.ContainsFunc(entries, reads)
		var grid []entry
		for _, e := range entries {
			if read && !reads(e) {
				grid = append(grid, e)
				continue
			}
			for _, value := range values {
				point := e
				point.swept = append(slices.Clone(e.swept), value)
				point.label += layer{value}.suffix()
				grid = append(grid, point)
			}
		}
		if entries = grid; len(grid) > experiment.MaxVariants {
			return nil, first.written.from.errorf("sweeping %q makes %d variants, and a batch has at most %d", first.field.key, len(grid), experiment.MaxVariants)
		}
	}
	for i, e := range entries {
		if slices.ContainsFunc(entries[:i], func(earlier entry) bool { return earlier.label == e.label }) {
			return nil, e.from.errorf("two variants have the label %s", quote(e.label))
		}
	}
	return entries, nil
}
