package expression

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"strconv"

	"github.com/evolane/evolane/internal/numeric/lanes"
)

type evaluation struct {
	*Scope
	*Expression
}

func (e evaluation) list(node ast.Expr) (List, error) {
	term, err := e.term(node)
	if err != nil {
		return nil, err
	}
	var list List
	switch {
	case term.List == nil && term.Call != nil:
		err = errors.New("a function needs its arguments in brackets")
	case term.List == nil:
		err = errors.New("a further name must follow, after a dot")
	default:
		if list, err = term.List(); err == nil && len(list) == 0 {
			err = errors.New("there are no such values")
		}
	}
	return list, e.blame(node, err)
}

func (e evaluation) lists(nodes ...ast.Expr) ([]List, error) {
	lists := make([]List, len(nodes))
	for i, node := range nodes {
		var err error
		if lists[i], err = e.list(node); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

func (e evaluation) term(node ast.Expr) (Term, error) {
	e.depth++
	defer func() { e.depth-- }()
	if e.depth > maxDepth {
		return Term{}, e.blame(node, errTooDeep)
	}
	if err := e.spend(1); err != nil {
		return Term{}, e.blame(node, err)
	}
	term, err := e.meaning(node)
	return term, e.blame(node, err)
}

func (e evaluation) meaning(node ast.Expr) (Term, error) {
	switch n := node.(type) {
	case *ast.ParenExpr:
		return e.term(n.X)
	case *ast.Ident:
		return e.names.find(n.Name)
	case *ast.BasicLit:
		x, err := strconv.ParseFloat(n.Value, 64)
		if err != nil {
			return Term{}, errors.New("a decimal number is needed")
		}
		return Fixed(lanes.Const(x)), nil
	case *ast.SelectorExpr:
		return e.member(n.X, n.Sel.Name)
	case *ast.IndexExpr:
		return e.index(n)
	case *ast.SliceExpr:
		return e.slice(n)
	case *ast.UnaryExpr:
		return e.operate(unaryOperators, n.Op, n.X)
	case *ast.BinaryExpr:
		if compares(n) {
			truth, _, err := e.chain(n)
			return truth, err
		}
		return e.operate(binaryOperators, n.Op, n.X, n.Y)
	case *ast.CallExpr:
		function, err := e.term(n.Fun)
		if err != nil {
			return Term{}, err
		}
		if function.Call == nil || n.Ellipsis.IsValid() {
			return Term{}, errors.New("this is no call of a function")
		}
		return e.call(function, n.Args...)
	}
	return Term{}, errors.New("this is not arithmetic")
}

func (e evaluation) member(group ast.Expr, name string) (Term, error) {
	term, err := e.term(group)
	if err != nil {
		return Term{}, err
	}
	if term.Group == nil {
		return Term{}, errors.New("only a group has named parts: take a value of a list as in x[0]")
	}
	return term.Group.find(name)
}

func (e evaluation) index(n *ast.IndexExpr) (Term, error) {
	if literal, ok := n.Index.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		name, _ := strconv.Unquote(literal.Value) // The parser has checked it.
		return e.member(n.X, name)
	}
	list, err := e.list(n.X)
	if err != nil {
		return Term{}, err
	}
	i, err := e.position(n.Index, len(list), len(list)-1)
	if err != nil {
		return Term{}, err
	}
	return Fixed(list[i]), nil
}

func (e evaluation) slice(n *ast.SliceExpr) (Term, error) {
	list, err := e.list(n.X)
	from, to := 0, len(list)
	if err == nil && n.Low != nil {
		from, err = e.position(n.Low, len(list), len(list))
	}
	if err == nil && n.High != nil {
		to, err = e.position(n.High, len(list), len(list))
	}
	switch {
	case err != nil:
		return Term{}, err
	case n.Slice3:
		return Term{}, errors.New("a slice has no step")
	}
	return Fixed(list[from:max(from, to)]...), nil
}

// position returns a place from 0 to last in a list. A negative one counts from the end.
func (e evaluation) position(node ast.Expr, length, last int) (int, error) {
	list, err := e.list(node)
	if err != nil {
		return 0, err
	}
	i, err := Whole(list, -length, last)
	if err != nil {
		return 0, fmt.Errorf("the list has %d values, so %w", length, err)
	}
	if i < 0 {
		i += length
	}
	return i, nil
}

// Whole returns the number in a list of one, which must be whole and known before the episode.
func Whole(list List, low, high int) (int, error) {
	x, known := list[0].Constant()
	if len(list) != 1 || !known || x != math.Trunc(x) || x < float64(low) || x > float64(high) {
		return 0, fmt.Errorf("a fixed whole number from %d to %d is needed", low, high)
	}
	return int(x), nil
}

func (e evaluation) operate(operators map[token.Token]Term, op token.Token, operands ...ast.Expr) (Term, error) {
	operator, ok := operators[op]
	if !ok {
		return Term{}, fmt.Errorf("there is no operator %s", op)
	}
	return e.call(operator, operands...)
}

func (e evaluation) call(function Term, args ...ast.Expr) (Term, error) {
	switch {
	case len(args) < function.Least:
		return Term{}, fmt.Errorf("too few arguments: the function takes at least %d", function.Least)
	case len(args) > function.Most:
		return Term{}, fmt.Errorf("too many arguments: the function takes at most %d", function.Most)
	case len(args) == 2 && function.postponed != nil:
		return e.postpone(function, args[0], args[1])
	}
	lists, err := e.lists(args...)
	if err != nil {
		return Term{}, err
	}
	return e.apply(function, lists...)
}

func (e evaluation) postpone(function Term, first, second ast.Expr) (Term, error) {
	list, err := e.list(second)
	if err != nil {
		return Term{}, err
	}
	result := function.postponed(func(size int) (List, error) {
		late, err := e.list(first)
		if err == nil && len(late) != size {
			err = e.blame(second, fmt.Errorf("the first list has %d values, and the later ones have %d: repeat(0, %[2]d) gives that many zeros", size, len(late)))
			return nil, err
		}
		return late, err
	}, list)
	return Fixed(result...), e.spend(len(result))
}

func (e evaluation) apply(function Term, args ...List) (Term, error) {
	taken := 0
	for _, arg := range args {
		taken += len(arg)
	}
	if err := e.spend(taken * (1 + function.extraWork)); err != nil {
		return Term{}, err
	}
	result, err := function.Call(args)
	if err != nil {
		return Term{}, err
	}
	return Fixed(result...), e.spend(max(0, len(result)-taken))
}

func compares(n *ast.BinaryExpr) bool { return n.Op.Precedence() == token.LSS.Precedence() }

// chain reads a < b < c as a < b && b < c. It also returns the last operand.
func (e evaluation) chain(n *ast.BinaryExpr) (truth Term, right List, err error) {
	earlier := Fixed(lanes.Const(1))
	var left List
	if inner, ok := n.X.(*ast.BinaryExpr); ok && compares(inner) {
		earlier, left, err = e.chain(inner)
	} else {
		left, err = e.list(n.X)
	}
	if err == nil {
		right, err = e.list(n.Y)
	}
	if err == nil {
		truth, err = e.apply(binaryOperators[n.Op], left, right)
	}
	if err != nil {
		return Term{}, nil, err
	}
	a, _ := earlier.List()
	b, _ := truth.List()
	truth, err = e.apply(binaryOperators[token.LAND], a, b)
	return truth, right, err
}
