package expression

import (
	"fmt"
	"go/token"
	"math"
	"slices"

	"github.com/evolane/evolane/internal/numeric/lanes"
)

type value = lanes.Value

// Holds says where a number counts as true: it is neither 0 nor NaN.
func Holds(x value) lanes.Mask { return lanes.Const(0).Less(x.Abs()) }

func truth(m lanes.Mask) value { return m.Select(lanes.Const(1), value{}) }

func equal(x, y value) lanes.Mask { return x.LessEq(y).And(y.LessEq(x)) }
func and(x, y value) value        { return truth(Holds(x).And(Holds(y))) }
func or(x, y value) value         { return truth(Holds(x).Or(Holds(y))) }
func not(x value) value           { return truth(Holds(x).Not()) }

var unaryOperators = map[token.Token]Term{
	token.ADD: unary(func(x value) value { return x }), token.SUB: unary(value.Neg), token.NOT: unary(not),
}

var binaryOperators = map[token.Token]Term{
	token.ADD: binary(value.Add), token.SUB: binary(value.Sub), token.MUL: binary(value.Mul), token.QUO: binary(value.Div),
	token.LAND: binary(and), token.LOR: binary(or),
	token.LSS: comparison(value.Less), token.GTR: comparison(func(x, y value) lanes.Mask { return y.Less(x) }),
	token.LEQ: comparison(value.LessEq), token.GEQ: comparison(func(x, y value) lanes.Mask { return y.LessEq(x) }),
	token.EQL: comparison(equal), token.NEQ: comparison(func(x, y value) lanes.Mask { return equal(x, y).Not() }),
}

var builtIn = Names{
	"pi":  Fixed(lanes.Const(math.Pi)),
	"inf": Fixed(lanes.Const(math.Inf(1))),

	"abs": unary(value.Abs), "sqrt": unary(value.Sqrt), "exp": series(unary(lanes.Exp)), "log": series(unary(lanes.Log)), "not": unary(not),
	"square": unary(func(x value) value { return x.Mul(x) }),
	"sin":    series(unary(func(x value) value { sin, _ := lanes.SinCos(x); return sin })),
	"cos":    series(unary(func(x value) value { _, cos := lanes.SinCos(x); return cos })),
	"tanh":   series(unary(func(x value) value { return lanes.Sigmoid(x.Scale(2)).Scale(2).Plus(-1) })),
	"finite": unary(func(x value) value { return truth(x.Abs().Less(lanes.Const(math.Inf(1)))) }),
	"pow":    series(binary(power)),
	"clip":   Elementwise(3, func(x List) value { return x[2].Min(x[1].Max(x[0])) }),
	"where":  Elementwise(3, func(x List) value { return Holds(x[0]).Select(x[1], x[2]) }),
	"min":    extreme(value.Min), "max": extreme(value.Max),

	"len":  summary(func(x List) value { return lanes.Const(float64(len(x))) }),
	"sum":  summary(sum),
	"mean": summary(func(x List) value { return sum(x).Div(lanes.Const(float64(len(x)))) }),
	"norm": summary(func(x List) value { return sumOfProducts(x, x).Sqrt() }),
	"all":  summary(func(x List) value { return fold(lanes.Const(1), x, and) }),
	"any":  summary(func(x List) value { return fold(value{}, x, or) }),

	"concat": {Least: 1, Most: MaxWork, Call: func(args []List) (List, error) { return slices.Concat(args...), nil }},
	"repeat": {Least: 2, Most: 2, Call: repeat},
	"dot":    {Least: 2, Most: 2, Call: dot},
}

// Elementwise returns a function of some arguments that applies f at each place in them.
func Elementwise(arguments int, f func(x List) value) Term {
	return Term{Least: arguments, Most: arguments, Call: func(args []List) (List, error) {
		result := make(List, len(slices.MaxFunc(args, func(a, b List) int { return len(a) - len(b) })))
		x := make(List, len(args))
		for i := range result {
			for j, arg := range args {
				if len(arg) != 1 && len(arg) != len(result) {
					return nil, mismatch(len(result), len(arg))
				}
				x[j] = arg[i%len(arg)]
			}
			result[i] = f(x)
		}
		return result, nil
	}}
}

func mismatch(a, b int) error {
	return fmt.Errorf("lists of %d and %d values do not go together", a, b)
}

func unary(f func(value) value) Term { return Elementwise(1, func(x List) value { return f(x[0]) }) }

func binary(f func(x, y value) value) Term {
	return Elementwise(2, func(x List) value { return f(x[0], x[1]) })
}

// series marks a function that takes many instructions.
func series(function Term) Term {
	function.extraWork = 19
	return function
}

func comparison(f func(x, y value) lanes.Mask) Term {
	return binary(func(x, y value) value { return truth(f(x, y)) })
}

func summary(f func(List) value) Term {
	return Term{Least: 1, Most: 1, Call: func(args []List) (List, error) { return List{f(args[0])}, nil }}
}

func fold(result value, list List, f func(x, y value) value) value {
	for _, x := range list {
		result = f(result, x)
	}
	return result
}

func sum(x List) value { return fold(value{}, x, value.Add) }

func sumOfProducts(a, b List) (total value) {
	for i := range a {
		total = total.Add(a[i].Mul(b[i]))
	}
	return total
}

// extreme picks from one list, or at each place from two. A NaN in either stays.
func extreme(pick func(x, y value) value) Term {
	pick = keepingNaN(pick)
	return Term{Least: 1, Most: 2, Call: func(args []List) (List, error) {
		if len(args) == 1 {
			return List{fold(args[0][0], args[0][1:], pick)}, nil
		}
		return binary(pick).Call(args)
	}}
}

func keepingNaN(pick func(x, y value) value) func(x, y value) value {
	return func(x, y value) value { return x.LessEq(x).Select(pick(x, y), x) }
}

// power multiplies where the exponent is a small whole number, so that x may then be negative.
func power(x, y value) value {
	const most = 64
	n, err := Whole(List{y}, -most, most)
	if err != nil {
		return equal(y, value{}).Select(lanes.Const(1), lanes.Exp(lanes.Log(x).Mul(y).Rounded()))
	}
	product := lanes.Const(1)
	for rest := max(n, -n); rest > 0; rest, x = rest/2, x.Mul(x) {
		if rest%2 == 1 {
			product = product.Mul(x)
		}
	}
	if n < 0 {
		return lanes.Const(1).Div(product)
	}
	return product
}

func repeat(args []List) (List, error) {
	times, err := Whole(args[1], 1, MaxWork/len(args[0]))
	return slices.Repeat(args[0], times), err
}

func dot(args []List) (List, error) {
	if len(args[0]) != len(args[1]) {
		return nil, mismatch(len(args[0]), len(args[1]))
	}
	return List{sumOfProducts(args[0], args[1])}, nil
}
