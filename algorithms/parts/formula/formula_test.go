package formula

import (
	"math"
	"testing"

	"github.com/evolane/evolane/exact/rng"
)

var described = []Value{{"level", 300, 4}, {"wanted", 301, 2}, {"power", 50, 50}}

func examplesOf(seed int, truth func(level, wanted, power, noise float64) float64) (examples [][]float32, y []float32) {
	random, examples := rng.Key(seed).Stream(), make([][]float32, len(described))
	for range 500 {
		var own [3]float64
		for i, v := range described {
			x := float32(random.Normal())
			examples[i], own[i] = append(examples[i], x), v.Shift+v.Scale*float64(x)
		}
		y = append(y, float32(truth(own[0], own[1], own[2], random.Normal())))
	}
	return examples, y
}

func TestItFindsTheFormulaInItsOwnUnits(t *testing.T) {
	for want, truth := range map[string]func(level, wanted, power, noise float64) float64{
		"7 − 2·|level − wanted| − 0.03·(power)": func(level, wanted, power, _ float64) float64 { return 7 - 2*math.Abs(level-wanted) - 0.03*power },
		"1 − 0.5·(level − 302.5)² − 0.001·(power)²": func(level, _, power, _ float64) float64 {
			return 1 - 0.5*(level-302.5)*(level-302.5) - 0.001*power*power
		},
		"3 − 1·|level − wanted − 2|": func(level, wanted, _, noise float64) float64 { return 3 - math.Abs(level-wanted-2) + 1e-4*noise },
	} {
		for seed := range 5 {
			examples, y := examplesOf(seed, truth)
			if got := Find(described, [][2]int{{0, 1}}, examples, y).Format(described, Value{Scale: 1}); got != want {
				t.Errorf("seed %d gives %s, want %s", seed, got, want)
			}
		}
	}
}

func TestNoiseAndAConstantHaveNoTerms(t *testing.T) {
	for seed := range 20 {
		examples, y := examplesOf(seed, func(_, _, _, noise float64) float64 { return 5 + float64(seed%2)*noise })
		if f := Find(described, [][2]int{{0, 1}}, examples, y); len(f.Terms) > 0 || math.Abs(float64(f.Constant)-5) > 0.2 {
			t.Errorf("seed %d gives %+v", seed, f)
		}
	}
}

func TestNoFormulaGrowsFasterThanALine(t *testing.T) {
	examples, y := examplesOf(1, func(level, wanted, power, _ float64) float64 { return math.Cos(level-wanted) + power*power/1000 })
	for _, term := range Find(described, [][2]int{{0, 1}}, examples, y).Terms {
		if term.Kind != Linear && term.Weight > 0 {
			t.Errorf("%+v", term)
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	f := Formula{Terms: []Term{{Linear, 2, 2, 0, 1, 3}, {Absolute, 0, 1, 0.5, 2, -2}, {Square, 1, 2, 2, 0.25, -0.5}}}
	values, gradient, y := [][]float32{{1}, {2}, {-1}}, [][]float32{{0}, {0}, {0}}, make([]float32, 2)
	f.Back(gradient, values, []float32{2})
	for i, row := range values {
		row[0] += 0.125
		f.Evaluate(y[:1], values)
		row[0] -= 0.25
		f.Evaluate(y[1:], values)
		if row[0] += 0.125; gradient[i][0] != 2*(y[0]-y[1])/0.25 {
			t.Errorf("by value %d it is %v, and the formula goes from %v to %v", i, gradient[i][0], y[1], y[0])
		}
	}
}
