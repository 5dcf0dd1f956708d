package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

func parseJSON(source string, content []byte) (*node, error) {
	b := newBuilder(source, content)
	var syntax *json.SyntaxError
	if err := json.Unmarshal(content, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, b.at(int(syntax.Offset)-1).errorf("%w (not valid JSON)", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	return b.fromJSON(decoder, 0)
}

func (b *builder) fromJSON(decoder *json.Decoder, depth int) (*node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	from := b.at(int(decoder.InputOffset()))
	switch token := token.(type) {
	case nil:
		return b.node(null, "", from, depth)
	case string:
		return b.node(text, token, from, depth)
	case json.Delim:
		kind := list
		if token == '{' {
			kind = mapping
		}
		n, err := b.node(kind, "", from, depth)
		for err == nil && decoder.More() {
			err = b.addFromJSON(n, decoder, depth+1)
		}
		if err == nil {
			_, err = decoder.Token()
		}
		return n, err
	default:
		return b.node(literal, fmt.Sprint(token), from, depth)
	}
}

func (b *builder) addFromJSON(parent *node, decoder *json.Decoder, depth int) error {
	first, err := b.fromJSON(decoder, depth)
	if err != nil {
		return err
	}
	if parent.kind == list {
		parent.children = append(parent.children, first)
		return nil
	}
	value, err := b.fromJSON(decoder, depth)
	if err != nil {
		return err
	}
	value.from = first.from
	return parent.add(first.text, value)
}
