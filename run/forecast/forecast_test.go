package forecast

import (
	"math"
	"testing"

	"github.com/evolane/evolane/experiment"
)

func TestExtendFollowsTheGrowthOfTheCost(t *testing.T) {
	for name, c := range map[string]struct {
		seconds     func(evaluations float64) float64
		stop        experiment.Stop
		evaluations float64
	}{
		"a steady cost":       {func(n float64) float64 { return n / 1e4 }, experiment.Stop{Evaluations: 1e7}, 1e7},
		"networks that grow":  {func(n float64) float64 { return n/5e5 + n*n/2e9 }, experiment.Stop{Evaluations: 2e5}, 2e5},
		"a budget of steps":   {func(n float64) float64 { return n / 1e4 }, experiment.Stop{Evaluations: 1e8, Steps: 1e8}, 1e6},
		"a dear first second": {func(n float64) float64 { return 1 + n/1e4 }, experiment.Stop{Evaluations: 1e6}, 1e6},
	} {
		marks := []mark{{}}
		for n := 200.0; c.seconds(n) < 4; n += 200 {
			marks = append(marks, mark{n, 100 * n, c.seconds(n), c.seconds(n) / 2})
		}
		got := extend(marks, c.stop, false, 1)
		if ratio := got.Seconds / c.seconds(c.evaluations); math.Abs(math.Log(ratio)) > math.Log(1.5) || float64(got.Evaluations) != c.evaluations {
			t.Errorf("%s: %+v, which is %v times the true cost", name, got, ratio)
		}
	}
}
