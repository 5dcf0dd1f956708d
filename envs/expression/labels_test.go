package expression

import (
	"maps"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func TestLabels(t *testing.T) {
	for text, want := range map[string]string{
		"x[1:]":                              "b; c",
		"x[-1] - x[0]":                       "c - a",
		"0.1*clip(x, -1, 1) + normal(0,1,3)": "a; b; c",
		"concat(sin(x[:1]), -y, (x[2]))":     "sin(a); -y[0]; -y[1]; c",
		"y[1] - pi":                          "y[1]",
		"norm(x)":                            "norm(x)",
		"concat(1, x[0])":                    "concat(1, x[0])[0]; concat(1, x[0])[1]",
		"repeat(2, 2)[1:]":                   "repeat(2, 2)[1:]",
	} {
		e, err := Parse("key", text)
		if err != nil {
			t.Fatal(err)
		}
		vectored.NewFunction(3, func(x []lanes.Value) []lanes.Value {
			names := Names{"x": Fixed(x...), "y": Fixed(x[:2]...)}
			maps.Copy(names, Dice(func(Die) lanes.Value { return x[0] }))
			scope := NewScope(names)
			list, err := scope.Evaluate(e)
			known := func(name string) []string { return map[string][]string{"x": {"a", "b", "c"}}[name] }
			if got := strings.Join(scope.Labels(e, len(list), known), "; "); got != want || err != nil {
				t.Errorf("%s: got %q and %v, want %q", text, got, err, want)
			}
			return list
		})(make([]float64, 3))
	}
}
