package expression

import (
	"errors"
	"go/ast"
	"go/token"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// An excess is within ±mostExcess, and at least leastExcess if its limit is passed. float32 holds both.
const leastExcess, mostExcess = 1e-30, 1e30

// Excess records a value of [envs.Frame.Excess] for each limit. That of a > b is a − b, that of two conditions with || the
// larger and with && the smaller, and that of anything else ±1. A list is passed where any of its values is.
// What is not a number cannot be shown to be within its limit, and has the excess 1.
func (s *Scope) Excess(limits []envs.Limit) ([]lanes.Value, error) { return s.excess(limits, false) }

// AnyExcess is [Scope.Excess], but also takes a limit that depends on nothing.
func (s *Scope) AnyExcess(limits []envs.Limit) ([]lanes.Value, error) { return s.excess(limits, true) }

func (s *Scope) excess(limits []envs.Limit, mayBeFixed bool) ([]lanes.Value, error) {
	excess := make([]lanes.Value, len(limits))
	for i, limit := range limits {
		e, err := Parse("limits."+limit.Name, limit.Condition)
		if err != nil {
			return nil, err
		}
		truths, err := s.Evaluate(e)
		if err != nil {
			return nil, err
		}
		distances, err := evaluation{s, e}.distance(e.tree)
		if err != nil {
			return nil, e.blame(e.tree, err)
		}
		x := fold(distances[0], distances[1:], larger)
		if _, fixed := x.Constant(); fixed && !mayBeFixed {
			return nil, &Error{e.key, errors.New("it depends on nothing: write the condition that must never hold, such as temperature > 365")}
		}
		// The distance alone would not tell > from >=.
		signed := Holds(fold(value{}, truths, or)).Select(x.Max(lanes.Const(leastExcess)), x.Min(value{}))
		excess[i] = x.LessEq(x).Select(signed.Min(lanes.Const(mostExcess)).Max(lanes.Const(-mostExcess)), lanes.Const(1))
	}
	return excess, nil
}

var larger, smaller = keepingNaN(value.Max), keepingNaN(value.Min)

// distance returns by how much a condition holds, which has been evaluated without an error.
func (e evaluation) distance(node ast.Expr) (List, error) {
	switch n := ast.Unparen(node).(type) {
	case *ast.UnaryExpr:
		if n.Op == token.NOT {
			return e.combine(unary(value.Neg), n.X)
		}
	case *ast.BinaryExpr:
		switch {
		case n.Op == token.LOR:
			return e.combine(binary(larger), n.X, n.Y)
		case n.Op == token.LAND:
			return e.combine(binary(smaller), n.X, n.Y)
		case compares(n):
			return e.gap(n)
		}
	case *ast.CallExpr:
		if name, ok := n.Fun.(*ast.Ident); ok && len(n.Args) == 1 {
			if function, logical := map[string]Term{"not": unary(value.Neg), "any": builtIn["max"], "all": builtIn["min"]}[name.Name]; logical {
				return e.combine(function, n.Args[0])
			}
		}
	}
	truths, err := e.list(node)
	if err != nil {
		return nil, err
	}
	return unary(func(x value) value { return x.LessEq(x).Select(sign(Holds(x)), x) }).Call([]List{truths})
}

func sign(m lanes.Mask) value { return m.Select(lanes.Const(1), lanes.Const(-1)) }

// combine applies a function to the distances of some conditions.
func (e evaluation) combine(function Term, conditions ...ast.Expr) (_ List, err error) {
	distances := make([]List, len(conditions))
	for i, condition := range conditions {
		if distances[i], err = e.distance(condition); err != nil {
			return nil, err
		}
	}
	return function.Call(distances)
}

// gap is the distance of a comparison, or of a chain of them.
func (e evaluation) gap(n *ast.BinaryExpr) (List, error) {
	left := n.X
	earlier, chained := left.(*ast.BinaryExpr)
	if chained = chained && compares(earlier); chained {
		left = earlier.Y
	}
	sides, err := e.lists(left, n.Y)
	if err != nil {
		return nil, err
	}
	own, err := binary(func(a, b value) value {
		switch a, b = a.Rounded(), b.Rounded(); n.Op {
		case token.EQL:
			return sign(equal(a, b))
		case token.NEQ:
			return sign(equal(a, b).Not())
		case token.GTR, token.GEQ:
			return a.Sub(b)
		}
		return b.Sub(a)
	}).Call(sides)
	if err != nil || !chained {
		return own, err
	}
	before, err := e.gap(earlier)
	if err != nil {
		return nil, err
	}
	return binary(smaller).Call([]List{before, own})
}
