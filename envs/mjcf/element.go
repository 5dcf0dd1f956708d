package mjcf

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// element is an XML element.
type element struct {
	tag        string
	line       int
	attributes []attribute
	children   []*element
}

// attribute knows its element, since a default may lend it to another.
type attribute struct {
	name, value string
	owner       *element
}

// Error says what in a model cannot be simulated, and where.
type Error struct {
	Line int
	// Element is the tag of the element at fault, with its name if it has one.
	Element string
	Reason  string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: <%s>: %s", e.Line, e.Element, e.Reason) }

func (e *element) own(name string) (value string, ok bool) {
	for _, a := range e.attributes {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

func (e *element) String() string {
	if name, ok := e.own("name"); ok {
		return fmt.Sprintf("%.40s name=%.40q", e.tag, name)
	}
	return fmt.Sprintf("%.40s", e.tag)
}

var comments = regexp.MustCompile(`(?s)<!--.*?-->`)

// parse returns a document's root.
func parse(text string) (*element, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the model has %d bytes, and the limit is %d", len(text), MaxBytes)
	}
	// MuJoCo allows "--" in a comment, which encoding/xml does not.
	text = comments.ReplaceAllStringFunc(text, func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }

	document := &element{}
	open := []*element{document}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			e, err := newElement(token, line)
			if err != nil {
				return nil, err
			}
			if len(open) > MaxDepth {
				return nil, &Error{line, e.String(), fmt.Sprintf("elements nest deeper than the limit of %d", MaxDepth)}
			}
			parent := open[len(open)-1]
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
	if len(document.children) != 1 || document.children[0].tag != "mujoco" {
		return nil, errors.New("a model needs one outermost element, <mujoco>")
	}
	return document.children[0], nil
}

func newElement(token xml.StartElement, line int) (*element, error) {
	e := &element{tag: token.Name.Local, line: line}
	seen := map[string]bool{}
	for _, a := range token.Attr {
		if a.Name.Space != "" || a.Name.Local == "xmlns" {
			continue
		}
		if seen[a.Name.Local] {
			return nil, &Error{line, e.String(), fmt.Sprintf("the attribute %.40q is given twice", a.Name.Local)}
		}
		seen[a.Name.Local] = true
		e.attributes = append(e.attributes, attribute{a.Name.Local, a.Value, e})
	}
	return e, nil
}
