package expression

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
)

// Named is an expression whose value others can use.
type Named struct {
	Name string
	*Expression
}

// ParseNamed reads the expressions under one key, in the order of their names.
func ParseNamed(section string, texts map[string]string) (list []Named, err error) {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		key := section + "." + name
		if !token.IsIdentifier(name) {
			return nil, &Error{key, fmt.Errorf("%.60q cannot be a name: use letters, digits and _, and none of Go's keywords", name)}
		}
		e, err := Parse(key, texts[name])
		if err != nil {
			return nil, err
		}
		list = append(list, Named{name, e})
	}
	return list, nil
}

// DefineAll adds names that may use each other in any order, and returns their values.
func (s *Scope) DefineAll(definitions []Named) ([]List, error) {
	for _, d := range definitions {
		if err := s.Define(d.Name, d.Expression); err != nil {
			return nil, err
		}
	}
	values := make([]List, len(definitions))
	for i, d := range definitions {
		var err error
		if values[i], err = s.Value(d.Name); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Carry adds the names of definitions that another scope evaluated. It asks for the value of those that are used.
func (s *Scope) Carry(definitions []Named, value func(i int) List) error {
	for i, d := range definitions {
		if err := s.name(d, func() (List, error) { return value(i), nil }); err != nil {
			return err
		}
	}
	return nil
}
