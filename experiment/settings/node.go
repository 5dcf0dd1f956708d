package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// Limits on an experiment file.
const (
	maxFileBytes = 4 << 20
	maxDepth     = 32
	maxValues    = 500_000
	maxKeys      = 1000
)

type kind uint8

const (
	null kind = iota
	// literal is a number or a truth value, and text is any other scalar.
	literal
	text
	list
	mapping
)

// node is a value as its user wrote it, whatever the format. viper alone would
// lose its line, its spelling and the case of its keys.
type node struct {
	kind kind
	text string
	// key is the node's name in its mapping.
	key      string
	children []*node
	from     origin
	// unquoted and typedKey mark YAML that JSON cannot say: text without quotes, and a key that is not text.
	unquoted, typedKey bool
}

// origin is where a value was written.
type origin struct {
	// source names a file, a flag or a variable.
	source string
	// line is 0 outside a file.
	line int
}

func (o origin) String() string {
	if o.line == 0 {
		return o.source
	}
	return fmt.Sprintf("%s:%d", o.source, o.line)
}

func (o origin) errorf(format string, args ...any) error {
	return fmt.Errorf("%v: %w", o, fmt.Errorf(format, args...))
}

func (n *node) child(key string) *node {
	if i := slices.IndexFunc(n.children, func(c *node) bool { return c.key == key }); i >= 0 {
		return n.children[i]
	}
	return nil
}

// add puts a child into a mapping.
func (n *node) add(key string, child *node) error {
	if len(n.children) == maxKeys {
		return child.from.errorf("a section has more than %d keys", maxKeys)
	}
	if first := n.child(key); first != nil {
		return child.from.errorf("%s is given twice, first at %v", quote(key), first.from)
	}
	child.key = key
	n.children = append(n.children, child)
	return nil
}

// with returns a copy of a mapping that has value at path. The receiver may be nil.
func (n *node) with(path []string, value *node) *node {
	if len(path) == 0 {
		clone := *value
		return &clone
	}
	parent := &node{kind: mapping, from: value.from}
	if n != nil && n.kind == mapping {
		parent.children = slices.Clone(n.children)
	}
	old := parent.child(path[0])
	child := old.with(path[1:], value)
	child.key, child.typedKey = path[0], old != nil && old.typedKey
	if old == nil {
		parent.children = append(parent.children, child)
	} else {
		parent.children[slices.Index(parent.children, old)] = child
	}
	return parent
}

// describe names a value in a message.
func (n *node) describe() string {
	switch n.kind {
	case null:
		return "nothing"
	case list:
		return "a list"
	case mapping:
		return "a section"
	default:
		return quote(n.text)
	}
}

// writeJSON keeps the order and case of keys, nulls, and the difference between 1 and 1.0.
func (n *node) writeJSON(out *bytes.Buffer) error {
	switch n.kind {
	case null:
		out.WriteString("null")
	case text:
		if n.unquoted && isTruthWord(n.text) {
			truth, _ := parseTruth(n.text)
			return n.from.errorf("%s could be a truth value or text: write %t, or %[1]q in quotes", n.text, truth)
		}
		return json.NewEncoder(out).Encode(n.text)
	case literal:
		if !json.Valid([]byte(n.text)) {
			return n.from.errorf("%s is not a plain finite number: write it in decimal, or in quotes if it is text", quote(n.text))
		}
		out.WriteString(n.text)
	default:
		return n.writeJSONChildren(out)
	}
	return nil
}

func (n *node) writeJSONChildren(out *bytes.Buffer) error {
	brackets := "[]"
	if n.kind == mapping {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for i, child := range n.children {
		if i > 0 {
			out.WriteByte(',')
		}
		if child.typedKey {
			return child.from.errorf("the key %s would reach the simulator as text: write it in quotes, or use a list", child.key)
		}
		if n.kind == mapping {
			if err := json.NewEncoder(out).Encode(child.key); err != nil {
				return err
			}
			out.WriteByte(':')
		}
		if err := child.writeJSON(out); err != nil {
			return err
		}
	}
	return out.WriteByte(brackets[1])
}

// builder makes the nodes of one file, within the limits.
type builder struct {
	source string
	// breaks are the offsets of the file's line feeds.
	breaks []int
	values int
	// bytes counts text with aliases expanded.
	bytes int
}

func newBuilder(source string, content []byte) *builder {
	b := &builder{source: source}
	for i, c := range content {
		if c == '\n' {
			b.breaks = append(b.breaks, i)
		}
	}
	return b
}

func (b *builder) at(offset int) origin {
	before, _ := slices.BinarySearch(b.breaks, offset)
	return origin{b.source, before + 1}
}

func (b *builder) node(kind kind, text string, from origin, depth int) (*node, error) {
	b.values++
	b.bytes += len(text)
	switch {
	case depth > maxDepth:
		return nil, from.errorf("values are nested more than %d deep", maxDepth)
	case b.values > maxValues || b.bytes > 2*maxFileBytes:
		return nil, from.errorf("the file holds more than %d values or %d MiB of text", maxValues, 2*maxFileBytes>>20)
	}
	return &node{kind: kind, text: text, from: from}, nil
}

// quote cuts long text short, so that a message stays readable.
func quote(s string) string {
	const most = 80
	if len(s) > most {
		return fmt.Sprintf("%.*q…", most, s)
	}
	return fmt.Sprintf("%q", s)
}
