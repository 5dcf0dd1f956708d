package settings

import (
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/spelling"
)

// field is a setting: a struct field that is not itself a section of settings.
type field struct {
	// key is the full path, such as "mutation.step".
	key, help string
	owner     reflect.Type
	index     []int
	typ       reflect.Type
	// within names the one of [trial.Settings.Sections] that index starts from, if any.
	within string
}

// schema lists the settings that a place accepts.
type schema []field

var (
	fileType            = reflect.TypeFor[experiment.File]()
	textUnmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
)

// schemaOf reads a struct's json and help tags.
func schemaOf(owner reflect.Type, prefix string) schema {
	var s schema
	var walk func(t reflect.Type, prefix string, index []int)
	walk = func(t reflect.Type, prefix string, index []int) {
		for f := range t.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			index := slices.Concat(index, f.Index)
			switch {
			case f.Anonymous && name == "":
				walk(f.Type, prefix, index)
			case name == "" || name == "-":
			case f.Type.Kind() == reflect.Struct && f.Type != fileType && !readsText(f.Type):
				walk(f.Type, prefix+name+".", index)
			default:
				s = append(s, field{prefix + name, f.Tag.Get("help"), owner, index, f.Type, ""})
			}
		}
	}
	walk(owner, prefix, nil)
	return s
}

// variantSchema lists the settings of every registered algorithm.
func variantSchema() schema {
	s, sections := schemaOf(settingsType, ""), trial.Defaults("", evolve.Problem{}).Sections
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		for _, f := range schemaOf(reflect.TypeOf(sections[name]).Elem(), name+".") {
			f.owner, f.within = settingsType, name
			s = append(s, f)
		}
	}
	return s
}

// readBy says whether an algorithm reads a variant's setting.
func (f field) readBy(algorithm string, problem evolve.Problem) bool {
	section, _, _ := strings.Cut(f.key, ".")
	return slices.Contains(registry.Sections(algorithm, problem), section)
}

// absentFrom says whether the field's whole section is zero, as in a batch from before it existed.
func (f field) absentFrom(s trial.Settings) bool {
	return f.within != "" && reflect.ValueOf(s.Sections[f.within]).Elem().IsZero()
}

func readsText(t reflect.Type) bool { return reflect.PointerTo(t).Implements(textUnmarshalerType) }

// in returns the field within a value of its owner's type, or a pointer to one.
func (f field) in(owner any) reflect.Value {
	v := reflect.Indirect(reflect.ValueOf(owner))
	if f.within != "" {
		v = reflect.ValueOf(v.Interface().(trial.Settings).Sections[f.within]).Elem()
	}
	return v.FieldByIndex(f.index)
}

// canonical lets a key be written in any case, and with - for _.
func canonical(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

func (s schema) find(key string) (field, bool) {
	key = canonical(key)
	if i := slices.IndexFunc(s, func(f field) bool { return canonical(f.key) == key }); i >= 0 {
		return s[i], true
	}
	return field{}, false
}

// section returns the first setting in a section.
func (s schema) section(key string) (field, bool) {
	prefix := canonical(key) + "."
	if i := slices.IndexFunc(s, func(f field) bool { return strings.HasPrefix(canonical(f.key), prefix) }); i >= 0 {
		return s[i], true
	}
	return field{}, false
}

// collect adds the settings of a mapping to a layer.
func (s schema) collect(l *layer, n *node, prefix string) error {
	for _, child := range n.children {
		if err := s.assign(l, prefix+child.key, child); err != nil {
			return err
		}
	}
	return nil
}

// assign adds a setting, or a section of them, to a layer.
func (s schema) assign(l *layer, key string, value *node) error {
	if f, ok := s.find(key); ok {
		return l.add(f, key, value)
	}
	// A section with an expression may be written as that alone.
	if f, ok := s.find(key + ".expression"); ok && value.kind != mapping {
		return l.add(f, key, value)
	}
	first, ok := s.section(key)
	switch {
	case !ok:
		return s.unknown(key, value)
	case value.kind != mapping:
		return value.from.errorf("%s is a section of settings such as %q, and was given %s", quote(key), first.key, value.describe())
	}
	return s.collect(l, value, key+".")
}

func (s schema) unknown(key string, value *node) error {
	from := value.from
	known := []string{"task", "variants", "sweep"}
	for _, f := range s {
		known = append(known, f.key)
	}
	hint := spelling.Hint(key, known)
	if value.kind == mapping && len(value.children) > 0 {
		key += "." + value.children[0].key
		if deeper := spelling.Hint(key, known); deeper != "" {
			hint = deeper
		}
	}
	if slices.Contains(known[:3], canonical(key)) {
		return from.errorf("%s belongs at the top level of an experiment file", quote(key))
	}
	return from.errorf("unknown setting %s%s", quote(key), hint)
}
