package settings

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"time"

	"github.com/evolane/evolane/experiment"
)

var (
	rawType      = reflect.TypeFor[json.RawMessage]()
	durationType = reflect.TypeFor[time.Duration]()
	nodeType     = reflect.TypeFor[*node]()
)

// decode sets target from what the user wrote for key, with no silent conversion.
func decode(n *node, target reflect.Value, key string) error {
	t := target.Type()
	switch {
	case n.kind == null:
		return n.from.errorf("%s has no value", quote(key))
	case t == nodeType:
		target.Set(reflect.ValueOf(n))
		return nil
	case t == rawType:
		var out bytes.Buffer
		err := n.writeJSON(&out)
		target.SetBytes(out.Bytes())
		return err
	case t == fileType && n.kind == text:
		path := resolvePath(n.text, n.from)
		content, err := readFile(path, maxFileBytes)
		target.Set(reflect.ValueOf(experiment.File{Name: filepath.Base(n.text), Text: string(content), ReadPart: besideFile(path)}))
		return n.blame(key, err)
	case readsText(t):
		return n.blame(key, decodeScalar(n, target))
	}
	switch t.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(t.Elem()))
		return decode(n, target.Elem(), key)
	case reflect.Slice, reflect.Array:
		return decodeList(n, target, key)
	case reflect.Map, reflect.Struct:
		return decodeSection(n, target, key)
	default:
		return n.blame(key, decodeScalar(n, target))
	}
}

func (n *node) blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return n.from.errorf("%s: %w", key, err)
}

func decodeScalar(n *node, target reflect.Value) error {
	if n.kind != literal && n.kind != text {
		return fmt.Errorf("one value is needed, not %s", n.describe())
	}
	if reader, ok := target.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return reader.UnmarshalText([]byte(n.text))
	}
	switch {
	case target.Type() == durationType:
		d, err := parseDuration(n.text)
		target.SetInt(int64(d))
		return err
	case target.CanInt():
		whole, err := parseWhole(n.text, 1<<(target.Type().Bits()-1)-1)
		target.SetInt(int64(whole))
		return err
	case target.CanUint():
		whole, err := parseWhole(n.text, 1<<target.Type().Bits()-1)
		target.SetUint(whole)
		return err
	case target.CanFloat():
		x, err := ParseNumber(n.text)
		target.SetFloat(x)
		return err
	case target.Kind() == reflect.Bool:
		truth, err := parseTruth(n.text)
		target.SetBool(truth)
		return err
	case target.Kind() == reflect.String:
		target.SetString(n.text)
		return nil
	}
	return fmt.Errorf("a setting cannot have the Go type %v", target.Type())
}

// items reads a lone value as a list of one.
func (n *node) items() []*node {
	if n.kind == list {
		return n.children
	}
	return []*node{n}
}

func decodeList(n *node, target reflect.Value, key string) error {
	items := n.items()
	if target.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	} else if target.Len() != len(items) {
		return n.from.errorf("%s: %d values are needed, not %d", key, target.Len(), len(items))
	}
	for i, item := range items {
		if err := decode(item, target.Index(i), fmt.Sprintf("%s[%d]", key, i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeSection(n *node, target reflect.Value, key string) error {
	if n.kind != mapping {
		return n.from.errorf("%s: keys with values are needed, not %s", key, n.describe())
	}
	t := target.Type()
	if t.Kind() == reflect.Struct {
		var l layer
		if err := schemaOf(t, key+".").collect(&l, n, key+"."); err != nil {
			return err
		}
		l.applyTo(target.Addr().Interface())
		return nil
	}
	target.Set(reflect.MakeMap(t))
	for _, child := range n.children {
		value := reflect.New(t.Elem()).Elem()
		if err := decode(child, value, key+"."+child.key); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(child.key).Convert(t.Key()), value)
	}
	return nil
}
