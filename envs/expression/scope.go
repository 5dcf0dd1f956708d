package expression

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/text/spelling"
)

// The limits of all evaluations in one scope.
const (
	// MaxWork counts operators, calls and the operations on numbers that they take.
	MaxWork  = 20_000
	maxDepth = 1000
)

// List is the value of an expression. It is never empty or changed.
type List = []lanes.Value

// Term is what a name stands for: a list, a function, a group of further names, or several of these.
type Term struct {
	List func() (List, error)
	// Call takes from Least to Most arguments.
	Call        func(args []List) (List, error)
	Least, Most int
	// postponed takes the place of Call if there are two arguments. It decides when to evaluate the first, which must have some size.
	postponed func(first func(size int) (List, error), second List) List
	// extraWork is what a call costs for each number that it takes, beyond one operation.
	extraWork int
	Group     Names
}

// Names gives names their meaning.
type Names map[string]Term

// Fixed returns the term of a list that is at hand.
func Fixed(list ...lanes.Value) Term { return Term{List: func() (List, error) { return list, nil }} }

func (n Names) find(name string) (Term, error) {
	if term, ok := n[name]; ok {
		return term, nil
	}
	known := slices.Sorted(maps.Keys(n))
	hint := spelling.Hint(name, known)
	if hint == "" {
		hint = fmt.Sprintf(" (the names here are %.60q)", known[:min(len(known), 80)])
	}
	return Term{}, fmt.Errorf("unknown name %.60q%s", name, hint)
}

// Scope evaluates expressions that share names.
type Scope struct {
	names       Names
	work, depth int
}

// NewScope returns a scope with the built-in functions and constants, and some more names.
func NewScope(names Names) *Scope {
	s := &Scope{names: maps.Clone(builtIn)}
	maps.Copy(s.names, names)
	return s
}

// Admit gives a name that a user did not choose a list or a group. A function of that name can still be called.
func (s *Scope) Admit(name string, term Term) {
	both := s.names[name]
	both.List, both.Group = term.List, term.Group
	s.names[name] = both
}

// Define names the value of an expression, which is evaluated once, when it is first needed.
func (s *Scope) Define(name string, e *Expression) error {
	return s.name(Named{name, e}, s.Once(name, e))
}

// name gives a user's name a list. It may also be that of a function or a group, so that new ones break no file.
func (s *Scope) name(d Named, list func() (List, error)) error {
	both := s.names[d.Name]
	if both.List != nil {
		return &Error{d.key, fmt.Errorf("the name %q is taken", d.Name)}
	}
	both.List = list
	s.names[d.Name] = both
	return nil
}

// Once returns a function that evaluates a named expression at its first call.
func (s *Scope) Once(name string, e *Expression) func() (List, error) {
	var value List
	err, started := fmt.Errorf("%q depends on itself: for its value one step ago, write before(%[1]s, its first value)", name), false
	return func() (List, error) {
		if !started {
			started = true
			value, err = s.Evaluate(e)
		}
		return value, err
	}
}

// Value returns the value of a name that was defined.
func (s *Scope) Value(name string) (List, error) { return s.names[name].List() }

// Evaluate records an expression.
func (s *Scope) Evaluate(e *Expression) (List, error) { return evaluation{s, e}.list(e.tree) }

// Sized records an expression that must have n values.
func (s *Scope) Sized(e *Expression, n int) (List, error) {
	list, err := s.Evaluate(e)
	if err == nil && len(list) != n {
		return nil, &Error{e.key, fmt.Errorf("the expression has %d values, and must have %d", len(list), n)}
	}
	return list, err
}

func (s *Scope) spend(work int) error {
	if s.work += work; s.work > MaxWork {
		return fmt.Errorf("the expressions take more than %d operations", MaxWork)
	}
	return nil
}

var errTooDeep = errors.New("the expressions nest too deeply")
