package settings

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

func parseTOML(source string, content []byte) (*node, error) {
	b := newBuilder(source, content)
	root := &node{kind: mapping, from: origin{source: source}}
	table, depth := root, 0
	var parser unstable.Parser
	parser.Reset(content)
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = b.addFromTOML(table, expression, depth)
		} else {
			table, depth, err = b.openTOMLTable(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	// The parser knows only the syntax. The rules on redefinition are the decoder's.
	if err := toml.Unmarshal(content, new(map[string]any)); err != nil {
		from := root.from
		var located *toml.DecodeError
		if errors.As(err, &located) {
			from.line, _ = located.Position()
		}
		return nil, from.errorf("%s (not valid TOML)", strings.TrimPrefix(err.Error(), "toml: "))
	}
	return root, nil
}

func (b *builder) tomlKey(expression *unstable.Node) (path []string, from origin) {
	for parts := expression.Key(); parts.Next(); {
		path = append(path, string(parts.Node().Data))
		from = b.at(int(parts.Node().Raw.Offset))
	}
	return path, from
}

// descend follows a path of tables, and makes those that are missing.
func (b *builder) descend(table *node, path []string, from origin, depth int) (*node, error) {
	for i, key := range path {
		child := table.child(key)
		if child == nil {
			var err error
			if child, err = b.node(mapping, "", from, depth+i+1); err != nil {
				return nil, err
			}
			if err := table.add(key, child); err != nil {
				return nil, err
			}
		}
		table = child
		if table.kind == list && len(table.children) > 0 {
			table = table.children[len(table.children)-1]
		}
	}
	return table, nil
}

func (b *builder) openTOMLTable(root *node, header *unstable.Node) (table *node, depth int, err error) {
	path, from := b.tomlKey(header)
	if table, err = b.descend(root, path, from, 0); err != nil || header.Kind == unstable.Table {
		return table, len(path), err
	}
	last := len(path) - 1
	if table, err = b.descend(root, path[:last], from, 0); err != nil {
		return nil, 0, err
	}
	tables := table.child(path[last])
	tables.kind = list
	table, err = b.node(mapping, "", from, len(path)+1)
	tables.children = append(tables.children, table)
	return table, len(path) + 1, err
}

func (b *builder) addFromTOML(table *node, pair *unstable.Node, depth int) error {
	path, from := b.tomlKey(pair)
	last := len(path) - 1
	table, err := b.descend(table, path[:last], from, depth)
	if err != nil {
		return err
	}
	value, err := b.fromTOML(pair.Value(), from, depth+len(path))
	if err != nil {
		return err
	}
	return table.add(path[last], value)
}

func (b *builder) fromTOML(value *unstable.Node, from origin, depth int) (*node, error) {
	switch value.Kind {
	case unstable.Array:
		n, err := b.node(list, "", from, depth)
		for items := value.Children(); err == nil && items.Next(); {
			var child *node
			child, err = b.fromTOML(items.Node(), from, depth+1)
			n.children = append(n.children, child)
		}
		return n, err
	case unstable.InlineTable:
		n, err := b.node(mapping, "", from, depth)
		for pairs := value.Children(); err == nil && pairs.Next(); {
			err = b.addFromTOML(n, pairs.Node(), depth)
		}
		return n, err
	case unstable.Bool, unstable.Integer, unstable.Float:
		return b.node(literal, plainNumber(string(value.Data)), from, depth)
	default:
		return b.node(text, string(value.Data), from, depth)
	}
}
