package activities

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestShareSizes(t *testing.T) {
	for _, c := range []struct {
		why         string
		count       int
		pace        float64
		cores, want int
	}{
		{"one share for each core", 50, 0.1, 8, 7},
		{"two for each, as one would be too long", 200, 0.1, 8, 13},
		{"a short step stays on its one core", 10, 0.1, 1, 10},
		{"long episodes go one by one", 200, 60, 8, 1},
		{"Temporal would be the bottleneck", 200, 0.1, math.MaxInt32, 4},
	} {
		if got := shareSize(c.count, c.pace, c.cores); got != c.want {
			t.Errorf("%s: size %d, want %d", c.why, got, c.want)
		}
	}
}

func TestSharesCoverAStepWithinTemporalsLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(2, 1e6).Draw(t, "count")
		size := shareSize(count, rapid.Float64Range(spreadPace, 1e6).Draw(t, "pace"), rapid.IntRange(1, math.MaxInt32).Draw(t, "cores"))
		shares, end := Status{Spread: &Spread{Count: count, Size: size}}.Shares(), 0
		for _, share := range shares {
			if share.From != end || share.To <= end || share.To > end+size {
				t.Fatalf("%+v follows %d, with a size of %d", share, end, size)
			}
			end = share.To
		}
		if end != count || len(shares) > mostShares {
			t.Errorf("%d shares end at %d", len(shares), end)
		}
	})
}
