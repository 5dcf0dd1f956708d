package expression

import (
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// follow returns the values of y at moments where x is 1, 2, 3 and 4.
func follow(definitions map[string]string) (ys []float64, err error) {
	named, err := ParseNamed("define", definitions)
	var recall func(int) lanes.Value
	for x := 1.0; x <= 4 && err == nil; x++ {
		past := &Past{Seconds: 0.5, Recall: recall}
		names := past.Names()
		names["x"] = Fixed(lanes.Const(x))
		var values []List
		if values, err = NewScope(names).DefineAll(named); err != nil {
			break
		}
		var memory List
		memory, err = past.Memory()
		ys, recall = append(ys, spatial.Numbers(values[0]...)...), func(i int) lanes.Value { return memory[i] }
	}
	return ys, err
}

func TestLookingBack(t *testing.T) {
	for text, want := range map[string][]float64{
		"before(y, 10) + x":                         {11, 13, 16, 20},
		"before(z, 0) + 1":                          {1, 3, 7, 15},
		"before(before(x, 7), 8)":                   {8, 7, 1, 2},
		"before(y, repeat(0, 2)) + concat(1, x)":    {1, 1, 2, 3, 3, 6, 4, 10},
		"delay(x, 0)":                               {1, 2, 3, 4},
		"delay(x, 2)":                               {1, 1, 1, 2},
		"delay(x, 1.25)":                            {1, 1, 1.75, 2.75},
		"delay(x, x - 2, 1.5)":                      {1, 2, 2, 2.5},
		"delay(x, concat(0, 1), 1)":                 {1, 1, 2, 1, 3, 2, 4, 3},
		"delay(x, delay) + before(x) - time*repeat": {2, 0, 0, 0},
	} {
		got, err := follow(map[string]string{"a": "y", "y": text, "z": "2*y", "delay": "1", "repeat": "4"})
		if err != nil || !(envtest.Gap(got, want) == 0) {
			t.Errorf("%s gives %v (%v), not %v", text, got, err, want)
		}
	}
}

func TestFaultsOfLookingBackAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"before(y) + 1":               "write before(y, its first value)",
		"before(y, 0) + concat(1, 2)": "define.y: in `0`: the first list has 1 values, and the later ones have 2",
		"before(yy, 0)":               "define.y: in `yy`: unknown name",
		"delay(x, concat(1, 2))":      "a third argument",
		"delay(x, -1)":                "from 0 up",
		"delay(x, inf)":               "remember more than",
		"repeat(x, 1e9)":              "a fixed whole number",
	} {
		if _, err := follow(map[string]string{"y": text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, and not %q", text, err, want)
		}
	}
}
