package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/text/spelling"
)

const variablePrefix = "EVOLANE_"

// machineVariables set up a process and are no part of an experiment.
var machineVariables = []string{"DATA", "WORKERS", "TEMPORAL", "STORE", "S3_ENDPOINT", "ALLOW_COMMAND", "SIMD", "PYTHON", "METRICS_TOKEN"}

func (f field) variable() string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(f.key, ".", "_"))
}

// fromVariables binds one variable to each setting, and warns of those that mean nothing.
func (s schema) fromVariables(environ []string) (l layer, warnings []string, err error) {
	var known []string
	for _, f := range s {
		known = append(known, strings.TrimPrefix(f.variable(), variablePrefix))
	}
	known = append(known, machineVariables...)
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		short, ours := strings.CutPrefix(name, variablePrefix)
		i := slices.Index(known, short)
		switch {
		case !ours || value == "" || i >= len(s) || strings.HasPrefix(short, "TEMPORAL_"):
		case i < 0:
			hint := strings.Replace(spelling.Hint(short, known), `"`, `"`+variablePrefix, 1)
			warnings = append(warnings, fmt.Sprintf("ignoring the unknown variable %s%s", quote(name), hint))
		default:
			if err := s.assignText(&l, s[i].key, value, name); err != nil {
				return nil, nil, err
			}
		}
	}
	return l, warnings, nil
}

// fromFlags reads named flags and --set. Of a --set that is repeated, the last counts.
// The file's layer holds the free-form values that --set may change a part of.
func (s schema) fromFlags(flags map[string]string, set []string, file layer) (layer, error) {
	var l layer
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if err := s.assignText(&l, name, flags[name], "--"+name); err != nil {
			return nil, err
		}
	}
	return s.set(l, file, set, "--set")
}

// set adds "key=value" pairs to a layer.
func (s schema) set(l, file layer, set []string, source string) (layer, error) {
	last := map[string]int{}
	for i, pair := range set {
		key, _, _ := strings.Cut(pair, "=")
		last[key] = i
	}
	for i, pair := range set {
		var err error
		key, value, ok := strings.Cut(pair, "=")
		f, path := s.freeForm(key)
		switch {
		case !ok:
			err = fmt.Errorf("%s: %s is not of the form key=value", source, quote(pair))
		case last[key] != i:
		case path != nil:
			l, err = patch(l, file, f, path, value, source)
		default:
			err = s.assignText(&l, key, value, source)
		}
		if err != nil {
			return nil, err
		}
	}
	return l, nil
}

// freeForm splits a key that reaches into a value whose keys are the user's own.
func (s schema) freeForm(key string) (field, []string) {
	for _, f := range s {
		if rest, ok := strings.CutPrefix(key, f.key+"."); ok && f.typ.Kind() == reflect.Map && f.typ.Elem().Kind() == reflect.String {
			return f, []string{rest} // Nothing nests there, and a name may have dots.
		} else if ok && (f.typ == rawType || f.typ.Kind() == reflect.Map) {
			return f, strings.Split(rest, ".")
		}
	}
	return field{}, nil
}

func patch(flags, file layer, f field, path []string, value, source string) (layer, error) {
	if len(path) > maxDepth {
		return nil, fmt.Errorf("%s: a key under %q has more than %d parts", source, f.key, maxDepth)
	}
	part, err := parseInline(value, source)
	if err != nil {
		return nil, err
	}
	var whole *node
	if a := slices.Concat(flags, file).get(f.key); a != nil {
		whole = a.written
	}
	flags = slices.DeleteFunc(flags, func(a *assignment) bool { return a.field.key == f.key })
	err = flags.add(f, f.key, whole.with(path, part))
	return flags, err
}

// assignText reads a flag's or a variable's value. Lists and sections are written as in YAML.
func (s schema) assignText(l *layer, key, value, source string) error {
	written := &node{kind: text, text: value, from: origin{source: source}}
	f, _ := s.find(key)
	switch {
	case value == "":
		written.kind = null
	case f.typ == rawType || strings.ContainsAny(value[:1], "[{"):
		var err error
		if written, err = parseInline(value, source); err != nil {
			return err
		}
	}
	return s.assign(l, key, written)
}

func parseInline(value, source string) (*node, error) {
	n, err := parseYAML(source, []byte(value))
	if err == nil {
		n.forgetLines()
	}
	return n, err
}

func (n *node) forgetLines() {
	n.from.line = 0
	for _, child := range n.children {
		child.forgetLines()
	}
}
