package forecast

import (
	"math"
	"testing"
)

func TestATrendIsExtended(t *testing.T) {
	for name, c := range map[string]struct {
		seconds     func(evaluations float64) float64
		width, goal float64
	}{
		"a steady cost":             {func(n float64) float64 { return n / 1e4 }, 200, 1e7},
		"networks that grow":        {func(n float64) float64 { return n/5e5 + n*n/2e9 }, 200, 2e5},
		"a dear first second":       {func(n float64) float64 { return 1 + n/1e4 }, 200, 1e6},
		"a warm-up that is free":    {func(n float64) float64 { return n/1e4 + max(0, n-3) }, 1, 20},
		"one that is paid for late": {func(n float64) float64 { return n/1e4 + n/10*min(1, max(0, n-30)) }, 1, 1000},
	} {
		marks := trend{{}}
		for n := c.width; c.seconds(n) < 4 || !marks.shows(); n += c.width {
			marks = append(marks, mark{evaluations: n, seconds: c.seconds(n)})
		}
		got, _ := marks.extend(func(m mark) float64 { return m.evaluations }, c.goal)
		if ratio := got / c.seconds(c.goal); math.Abs(math.Log(ratio)) > math.Log(1.5) {
			t.Errorf("%s: %v s, which is %v times the true cost", name, got, ratio)
		}
	}
}
