package expression

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// run compiles an expression over the list x, and runs it.
func run(text string, x ...float64) (result []float64, err error) {
	e, err := Parse("key", text)
	if err != nil {
		return nil, err
	}
	result = vectored.NewFunction(len(x), func(x []lanes.Value) (list []lanes.Value) {
		body := Term{Group: Names{"left foot": {Group: Names{"z": Fixed(x[0])}}}}
		list, err = NewScope(Names{"x": Fixed(x...), "body": body}).Evaluate(e)
		return list
	})(x)
	return result, err
}

func TestMeanings(t *testing.T) {
	for text, want := range map[string][]float64{
		"1 + 2*x - x/4":                          {6.25, -6, 1.875},
		"1/2 + 010":                              {10.5},
		"-x[-1] +\n x[0]\n + 1":                  {3.5},
		"concat(x[1:], x[:-2], len(x))":          {-4, 0.5, 3, 3},
		`body["left foot"].z`:                    {3},
		"0 < x < 1":                              {0, 0, 1},
		"(0 < x) < 1":                            {0, 1, 0},
		"concat(x >= 3, x <= -4, x > 3)":         {1, 0, 0, 0, 1, 0, 0, 0, 0},
		"x == 3 || x != 3 && !(x > 0)":           {1, 1, 0},
		"concat(all(x), all(x>0), any(x>0))":     {1, 0, 1},
		"where(not(x < 0), x, 9)":                {3, 9, 0.5},
		"clip(x, -1, 2)":                         {2, -1, 0.5},
		"concat(min(x), max(x), max(x, 1))":      {-4, 3, 3, 1, 1},
		"concat(sum(x), mean(x), norm(x[:2]))":   {-0.5, -0.5 / 3, 5},
		"dot(x, abs(x)) + sum(square(x))":        {18.5},
		"concat(pow(x, 3), pow(x[1], -2))":       {27, -64, 0.125, 1.0 / 16},
		"concat(pow(9, x[2]), pow(0, x[0] - 3))": {3, 1},
		"concat(sin(x[0]), cos(pi), tanh(x[2]))": {math.Sin(3), -1, math.Tanh(0.5)},
		"concat(exp(x[1]), log(x[0]))":           {math.Exp(-4), math.Log(3)},
		"finite(concat(sqrt(x), inf))":           {1, 0, 1, 0},
		"finite(min(sqrt(x)))":                   {0},
	} {
		if got, err := run(text, 3, -4, 0.5); err != nil || !(envtest.Gap(got, want) < 1e-14) {
			t.Errorf("%s gives %v (%v), not %v", text, got, err, want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"1 +":               "syntax error at the end",
		"x x":               `syntax error at "x"`,
		"x // 2":            "no comments",
		"x ** 2":            "square(x)",
		"2 * x ^ 2":         "square(x)",
		"x<-1":              "a space between",
		"body['left foot']": "double quotes",
		"x > 0 or x < 1":    "write ||",
		strings.Repeat("sin(", 400) + "x" + strings.Repeat(")", 400): "operations",
		"x % 2":        "no operator %",
		"1 + sqare(x)": "in `sqare`: unknown name \"sqare\"; did you mean \"square\"",
		"body.torso.z": `"left foot"`,
		"body":         "a further name",
		"x.y":          "only a group",
		"sum":          "needs its arguments",
		"x(1)":         "no call",
		"clip(x, 1)":   "at least 3",
		"sum(x, x)":    "at most 1",
		"x + x[1:]":    "lists of 3 and 2",
		"dot(x, 1)":    "lists of 3 and 1",
		"x[3]":         "the list has 3 values",
		"x[0.5]":       "whole number",
		"x[x[0]]":      "fixed whole number",
		"x[2:1]":       "no such values",
		"x[0:1:2]":     "no step",
		`"text"`:       "decimal number",
		"1e999":        "decimal number",
		"func() {}":    "not arithmetic",
		strings.Repeat("(", 2000) + "1" + strings.Repeat(")", 2000): "nest too deeply",
		strings.Repeat(" ", MaxBytes) + "1":                         "at most 10000 bytes",
	} {
		if _, err := run(text, 1, 2, 3); err == nil || !strings.HasPrefix(err.Error(), "key: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, and should say %q", text, err, want)
		}
	}
}

func TestDefinitionsCannotLoopOrGrow(t *testing.T) {
	value := func(texts ...string) error {
		s := NewScope(nil)
		for i, text := range texts {
			e, err := Parse("key", text)
			if err = errors.Join(err, s.Define(fmt.Sprint("d", i), e)); err != nil {
				t.Fatal(err)
			}
		}
		_, err := s.Value(fmt.Sprint("d", len(texts)-1))
		return err
	}
	if err := value("d1 + 1", "d0"); err == nil || !strings.Contains(err.Error(), "depends on itself") {
		t.Errorf("a loop gives %v", err)
	}
	doubling := []string{"1"}
	for i := range 60 {
		doubling = append(doubling, fmt.Sprintf("concat(d%d, d%[1]d)", i))
	}
	if err := value(doubling...); err == nil || !strings.Contains(err.Error(), "operations") {
		t.Errorf("doubling gives %v", err)
	}
}

// formula draws an expression, with the value that plain Go gives it.
func formula(t *rapid.T, x []float64, depth int) (string, float64) {
	if depth == 0 {
		i := rapid.IntRange(-3, len(x)-1).Draw(t, "leaf")
		if i < 0 {
			return fmt.Sprint(i + 2), float64(i + 2)
		}
		return fmt.Sprintf("x[%d]", i), x[i]
	}
	a, p := formula(t, x, depth-1)
	b, q := formula(t, x, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	forms := []struct {
		format string
		value  float64
	}{
		{"(%s + %s)", p + q}, {"(%s - %s)", p - q}, {"tanh(%s * %s)", math.Tanh(p * q)}, {"(%s / (1 + abs(%s)))", p / (1 + math.Abs(q))},
		{"min(%s, %s)", min(p, q)}, {"max(concat(%s, - %s))", max(p, -q)}, {"(sin(%s) * cos(%s))", math.Sin(p) * math.Cos(q)},
		{"norm(concat(%s, %s))", math.Hypot(p, q)}, {"where(%s < %s, %[1]s, %[2]s)", min(p, q)},
	}
	form := forms[rapid.IntRange(0, len(forms)-1).Draw(t, "form")]
	return fmt.Sprintf(form.format, a, b), form.value
}

func TestRandomFormulasMatchPlainGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.Float64Range(-3, 3), 4, 4).Draw(t, "x")
		text, want := formula(t, x, 4)
		if got, err := run(text, x...); err != nil || !(math.Abs(got[0]-want) < 1e-11) {
			t.Fatalf("%s gives %v (%v), not %g", text, got, err, want)
		}
	})
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{"0 < x[1:] <= pow(x[0], 2.5)", `where(body["left foot"].z, -x, !x)`, "concat(x, 1)[-1] / dot(x, x)", "min(x) && len(x)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := run(text, 1, -2, 0)
		if _, placed := errors.AsType[*Error](err); !placed && (err != nil || len(result) == 0) {
			t.Errorf("got %v and %v", result, err)
		}
	})
}
