package expression

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func excessOf(condition string, x ...float64) (excess float64, err error) {
	result := vectored.NewFunction(len(x), func(x []lanes.Value) (list []lanes.Value) {
		list, err = NewScope(Names{"x": Fixed(x...)}).Excess([]envs.Limit{{Name: "hot", Condition: condition}})
		return list
	})(x)
	if err != nil {
		return 0, err
	}
	return result[0], nil
}

func TestExcessIsTheDistanceFromALimit(t *testing.T) {
	for condition, want := range map[string]float64{
		"x[0] > 5":                 -2,
		"x[0] < 5":                 2,
		"x[0] > 3":                 0,
		"x[0] >= 3":                leastExcess,
		"abs(x[:2]) > 3.5":         0.5,
		"all(abs(x[:2]) > 3.5)":    -0.5,
		"any(x[:2] > 7)":           -4,
		"!(-5 < x[1] < 9)":         -1,
		"not(x[0] < 10)":           -7,
		"x[0] > 5 || x[1] > -3":    -1,
		"x[0] > 1 && (x[1] < 0)":   2,
		"x[0] == 3":                1,
		"x[0] != 3":                -1,
		"x[0] - 3":                 -1,
		"x[0]/0 > 1":               mostExcess,
		"x[2] > 5":                 1,
		"x[0] > 5 || x[2] < -1000": 1,
	} {
		if got, err := excessOf(condition, 3, -4, math.NaN()); got != want || err != nil {
			t.Errorf("%s has the excess %v, want %v (%v)", condition, got, want, err)
		}
	}
}

func TestExcessIsPositiveJustWhereTheConditionHolds(t *testing.T) {
	operand := rapid.SampledFrom([]string{"x[0]", "x[1]", "x", "2*x[0]", "1"})
	comparison := rapid.SampledFrom([]string{"<", "<=", ">", ">=", "==", "!="})
	var condition func(t *rapid.T, depth int) string
	condition = func(t *rapid.T, depth int) string {
		if depth == 0 {
			return "x[1] " + comparison.Draw(t, "comparison") + " " + operand.Draw(t, "operand")
		}
		form := rapid.SampledFrom([]string{"(%s) || (%s)", "(%s) && (%s)", "!(%s) && any(%s)", "%s < 2 || all(%s)"}).Draw(t, "form")
		return fmt.Sprintf(form, condition(t, depth-1), condition(t, depth-1))
	}
	rapid.Check(t, func(t *rapid.T) {
		text, x := condition(t, rapid.IntRange(0, 2).Draw(t, "depth")), rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.5, 1, 2}), 2, 2).Draw(t, "x")
		excess, err := excessOf(text, x...)
		if holds, _ := run("any("+text+")", x...); err != nil || excess > 0 != (holds[0] == 1) {
			t.Fatalf("%s is %v, with the excess %v (%v)", text, holds, excess, err)
		}
	})
}

func TestAFaultyLimitIsNamed(t *testing.T) {
	for condition, want := range map[string]string{"365": "depends on nothing", "1 > 2": "depends on nothing", "y > 1": `unknown name "y"`, "x >": "syntax error", "": "syntax error"} {
		if _, err := excessOf(condition, 1); err == nil || !strings.HasPrefix(err.Error(), "limits.hot: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", condition, err, want)
		}
	}
}
