package cli

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
)

func TestFloat32IsRefusedOnlyIfClearlyWorse(t *testing.T) {
	failed := math.NaN()
	results := func(scores []float64) (list []evolve.Result) {
		for _, x := range scores {
			list = append(list, evolve.Result{Fitness: x, Failed: math.IsNaN(x)})
		}
		return list
	}
	for name, c := range map[string]struct {
		wide, narrow []float64
		lead         float64
		want         bool
	}{
		"ruined":                 {[]float64{-0.01, -0.02, -0.01}, []float64{-3.8, -4.1, -3.9}, 4, true},
		"ruined beside a bonus":  {[]float64{20000, 20000, 20000}, []float64{19996, 19996, 19996}, 0, true},
		"ruined in one episode":  {[]float64{5}, []float64{1}, 0, true},
		"always failing":         {[]float64{1, 2, 3}, []float64{failed, failed, failed}, 0, true},
		"a little of a big lead": {[]float64{-1e-9, -1e-9, -1e-9}, []float64{-1e-6, -1e-6, -1e-6}, 4, false},
		"the last digits":        {[]float64{7, 7, 7}, []float64{6.999999, 6.999999, 6.999999}, 0, false},
		"chaos":                  {[]float64{900, 400, 800, failed}, []float64{300, 850, failed, 700}, 0, false},
		"better":                 {[]float64{1, 1, 1}, []float64{2, 2, 2}, 0, false},
	} {
		if got := (precisions{results(c.wide), results(c.narrow), c.lead}).clearlyWorse(); got != c.want {
			t.Errorf("%s: clearly worse is %t", name, got)
		}
	}
}
