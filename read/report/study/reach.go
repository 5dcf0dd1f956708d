package study

import (
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/evolane/evolane/internal/numeric/stats"
)

// reachGrid is the most points at which mean curves are looked at.
const reachGrid = 2000

// Reach says when a group's mean y_max gets to a baseline's final mean.
type Reach struct {
	Group *Group
	// Spent is in the task's unit, and infinite where the mean never gets there.
	Spent stats.Estimate
}

// Reach returns the baseline's mean y_max at the cut, and when each group reaches
// it. The intervals resample both the group and the baseline.
func (t *Task) Reach(baseline *Group) (goal float64, all []Reach) {
	if len(Scored(baseline.Finished)) == 0 || len(t.Spec.Stages) > 1 {
		return 0, nil
	}
	grid := t.rowEnds()
	base, last := t.bestsOn(grid, Scored(baseline.Finished)), len(grid)-1
	for _, bests := range base {
		goal += bests[last]
	}
	for _, g := range t.Groups {
		if len(Scored(g.Finished)) == 0 {
			continue
		}
		own := t.bestsOn(grid, Scored(g.Finished))
		all = append(all, Reach{g, stats.Bootstrap([]int{len(own), len(base)}, func(drawn [][]int) float64 {
			if g == baseline || g.Twin == baseline || g == baseline.Twin {
				drawn = [][]int{drawn[0], drawn[0]}
			}
			goal := meanAt(base, drawn[1], last)
			if i := sort.Search(len(grid), func(i int) bool { return meanAt(own, drawn[0], i) >= goal }); i < len(grid) {
				return float64(grid[i])
			}
			return math.Inf(1)
		})})
	}
	return goal / float64(len(base)), all
}

// rowEnds returns the points up to the cut where a mean curve can change.
func (t *Task) rowEnds() []int {
	end, ends := t.Span(), map[int]bool{}
	for _, trial := range t.Trials() {
		for _, row := range trial.Curve {
			if spent := t.Unit.Of(row.Progress); spent < end {
				ends[spent] = true
			}
		}
	}
	return append(Spread(slices.Sorted(maps.Keys(ends)), reachGrid), end)
}

// bestsOn returns each trial's y_max after the last row that had ended at each point of the grid.
func (t *Task) bestsOn(grid []int, trials []*Trial) [][]float64 {
	bests := make([][]float64, len(trials))
	for i, trial := range trials {
		rows, best := trial.Curve, math.Inf(-1)
		bests[i] = make([]float64, len(grid))
		for k, spent := range grid {
			for ; len(rows) > 0 && t.Unit.Of(rows[0].Progress) <= spent; rows = rows[1:] {
				best = rows[0].Best
			}
			bests[i][k] = best
		}
		bests[i][len(grid)-1] = *trial.Best
	}
	return bests
}

func meanAt(bests [][]float64, drawn []int, point int) float64 {
	sum := 0.0
	for _, i := range drawn {
		sum += bests[i][point]
	}
	return sum / float64(len(drawn))
}
