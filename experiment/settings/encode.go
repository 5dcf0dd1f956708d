package settings

import (
	"bytes"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// encode is the inverse of decode. It returns nil for a setting that is not set.
func encode(v reflect.Value) (*node, error) {
	switch value := v.Interface().(type) {
	case *node:
		return value, nil
	case time.Duration:
		return &node{kind: text, text: value.String()}, nil
	case json.RawMessage:
		if len(value) == 0 || string(value) == "null" {
			return nil, nil
		}
		return parseJSON("", value)
	case encoding.TextMarshaler:
		return encodeScalar(value)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if v.IsNil() {
			return nil, nil
		}
		if v.Kind() == reflect.Pointer {
			return encode(v.Elem())
		}
		return encodeCollection(v)
	case reflect.Array:
		return encodeCollection(v)
	case reflect.Struct:
		n := &node{kind: mapping}
		return n, n.addFields(schemaOf(v.Type(), ""), v.Interface())
	default:
		return encodeScalar(v.Interface())
	}
}

func encodeScalar(value any) (*node, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return parseJSON("", encoded)
}

func encodeCollection(v reflect.Value) (*node, error) {
	n := &node{kind: list}
	if v.Kind() == reflect.Map {
		n.kind = mapping
	}
	for key, item := range v.Seq2() {
		child, err := encode(item)
		if err != nil {
			return nil, err
		}
		if child == nil {
			child = &node{}
		}
		if n.kind == mapping {
			child.key = key.String()
		}
		n.children = append(n.children, child)
	}
	slices.SortStableFunc(n.children, func(a, b *node) int { return strings.Compare(a.key, b.key) })
	return n, nil
}

// addFields adds a struct's settings to a mapping, under their full keys.
func (n *node) addFields(fields schema, owner any) error {
	for _, f := range fields {
		child, err := encode(f.in(owner))
		if err == nil && child != nil {
			err = n.add(f.key, child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// toYAML writes the first levels in block style, and the others on one line.
func (n *node) toYAML(blockLevels int) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: n.text}
	switch n.kind {
	case null:
		y.Value = "null"
	case text:
		y.Tag = "!!str"
		if strings.ContainsAny(n.text, "\n<") || isTruthWord(n.text) || decimal.MatchString(n.text) {
			y.Style = yaml.DoubleQuotedStyle
		}
	case list:
		y.Kind = yaml.SequenceNode
	case mapping:
		y.Kind = yaml.MappingNode
	case literal:
	}
	if y.Kind != yaml.ScalarNode && (blockLevels <= 0 || n.kind == list && n.key != "variants") {
		y.Style = yaml.FlowStyle
	}
	for _, child := range n.children {
		if n.kind == mapping {
			y.Content = append(y.Content, (&node{kind: text, text: child.key}).toYAML(0))
		}
		y.Content = append(y.Content, child.toYAML(blockLevels-1))
	}
	return y
}

func (n *node) yaml(blockLevels int) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(n.toYAML(blockLevels)); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}
