package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func parseYAML(source string, content []byte) (*node, error) {
	b := &builder{source: source}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	var lines [][]rune
	for line := range bytes.Lines(content) {
		lines = append(lines, bytes.Runes(line))
	}
	var root *node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, yamlError(source, err)
		}
		if line := bareTag(&document, lines); line > 0 {
			return nil, origin{source, line}.errorf("YAML would drop the ! at the start of a value: put the value in quotes")
		}
		n, err := b.fromYAML(document.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case n.kind == null:
		case root != nil:
			return nil, origin{source, document.Line}.errorf("a second YAML document starts here: a file holds one experiment")
		default:
			root = n
		}
	}
	if root == nil {
		root = &node{from: origin{source: source}}
	}
	return root, nil
}

// bareTag returns the line of a value such as "! x", which the library reads as "x", or else 0.
func bareTag(y *yaml.Node, lines [][]rune) int {
	if y.Kind == yaml.ScalarNode && y.Style&yaml.TaggedStyle == 0 && y.Line <= len(lines) {
		if line := lines[y.Line-1]; y.Column <= len(line) && line[y.Column-1] == '!' {
			return y.Line
		}
	}
	for _, child := range y.Content {
		if line := bareTag(child, lines); line > 0 {
			return line
		}
	}
	return 0
}

func yamlError(source string, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		return fmt.Errorf("%s:%s (not valid YAML)", source, rest)
	}
	return fmt.Errorf("%s: %s (not valid YAML)", source, message)
}

func (b *builder) fromYAML(y *yaml.Node, depth int) (*node, error) {
	from := origin{b.source, y.Line}
	switch y.Kind {
	case yaml.AliasNode:
		return b.fromYAML(y.Alias, depth)
	case yaml.MappingNode:
		return b.fromYAMLMapping(y, depth)
	case yaml.SequenceNode:
		n, err := b.node(list, "", from, depth)
		for i := 0; err == nil && i < len(y.Content); i++ {
			var child *node
			child, err = b.fromYAML(y.Content[i], depth+1)
			n.children = append(n.children, child)
		}
		return n, err
	}
	switch tag := y.ShortTag(); tag {
	case "!!null":
		return b.node(null, "", from, depth)
	case "!!bool":
		return b.node(literal, strings.ToLower(y.Value), from, depth)
	case "!!int", "!!float":
		return b.node(literal, plainNumber(y.Value), from, depth)
	case "!!str", "!!timestamp", "!!merge":
		// The library takes a number that overflows for text, and 1e999 is how JSON spells infinity.
		if y.Style == 0 && decimal.MatchString(y.Value) {
			return b.node(literal, y.Value, from, depth)
		}
		n, err := b.node(text, y.Value, from, depth)
		if err == nil {
			n.unquoted = y.Style == 0
		}
		return n, err
	default:
		return nil, from.errorf("the YAML tag %s is not supported", quote(tag))
	}
}

func (b *builder) fromYAMLMapping(y *yaml.Node, depth int) (*node, error) {
	n, err := b.node(mapping, "", origin{b.source, y.Line}, depth)
	if err != nil {
		return nil, err
	}
	var merged []*node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		child, err := b.fromYAML(y.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		child.from.line = key.Line
		b.bytes += len(key.Value)
		switch {
		case key.Kind != yaml.ScalarNode:
			err = child.from.errorf("a key must be plain text")
		case key.ShortTag() != "!!merge":
			child.typedKey = key.Value != "" && slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null"}, key.ShortTag())
			err = n.add(key.Value, child)
		case child.kind == list:
			merged = append(merged, child.children...)
		default:
			merged = append(merged, child)
		}
		if err != nil {
			return nil, err
		}
	}
	return n, n.inherit(merged)
}

// inherit adds the keys that a mapping lacks from those that YAML's << names.
func (n *node) inherit(parents []*node) error {
	for _, parent := range parents {
		if parent.kind != mapping {
			return parent.from.errorf("<< needs a section, not %s", parent.describe())
		}
		for _, child := range parent.children {
			if n.child(child.key) != nil {
				continue
			}
			if err := n.add(child.key, child); err != nil {
				return err
			}
		}
	}
	return nil
}

var (
	noWholePart = regexp.MustCompile(`^(-?)\.(\d)`)
	noFraction  = regexp.MustCompile(`(\d)\.($|[eE])`)
)

// plainNumber spells +1, 1_000, .5 and 5. as JSON does, and changes no value.
func plainNumber(s string) string {
	s = strings.ReplaceAll(strings.TrimPrefix(s, "+"), "_", "")
	if !strings.Contains(s, ".") {
		return s
	}
	return noFraction.ReplaceAllString(noWholePart.ReplaceAllString(s, "${1}0.$2"), "$1.0$2")
}
