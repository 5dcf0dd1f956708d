package experience

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

const (
	// Rewards have an offset if the nearest to 0 is further from it than so many times their range.
	offsetRanges = 4
	// A penalty counts as at most so many times the usual range of rewards, or endRanges if it ends a game.
	penaltyRanges, endRanges = 30, 300
	// usualRows are the first rows, which show that range.
	usualRows = 2 * chunkRows
)

// fixRewardUnit takes any offset out of what is stored.
func (r *Buffer) fixRewardUnit(t *evolve.Transitions) {
	rewards := t.Rewards
	if t.Failed {
		rewards = rewards[:len(rewards)-1]
	}
	if r.Layout.Robust && r.RewardUnit.Size == 0 && r.Rows == 0 && len(rewards) > 0 {
		low, high := usualRange(slices.Clone(rewards))
		if nearest := min(max(0, low), high); math.Abs(nearest) > offsetRanges*(high-low) {
			r.RewardUnit = scaling.Unit{Origin: nearest, Size: cmp.Or(high-low, math.Abs(nearest))}
		}
	}
	r.RewardUnit.Fix(rewards, 1)
}

// usualRange sorts some values, and returns their range without the outer twentieths.
func usualRange(values []float64) (low, high float64) {
	slices.Sort(values)
	return values[len(values)/20], values[len(values)-1-len(values)/20]
}

// Rewards says what a learner makes of the stored rewards.
type Rewards struct {
	// Offset is added to each. While all games are equally long it is 0, since it then favours no action.
	Offset float64
	// Floor is the least that a step earns, and EndFloor the least that one earns which ends a game.
	Floor, EndFloor float64
}

// Rewards returns how to read the rewards as they are now.
func (r *Buffer) Rewards() Rewards {
	var first []float64
	for i := r.Dropped; r.Layout.Robust && i < min(r.Rows, r.Dropped+usualRows); i++ {
		if row := r.row(i); row[r.Layout.mark()] == step {
			first = append(first, float64(row[r.Layout.reward()]))
		}
	}
	read := FloorsOf(first)
	if r.Length < 0 && r.RewardUnit.Size > 0 {
		read.Offset = r.RewardUnit.Origin / r.RewardUnit.Size
	}
	return read
}

// FloorsOf returns the floors that follow from a sample of rewards, which it sorts.
func FloorsOf(sample []float64) Rewards {
	read := Rewards{Floor: -math.MaxFloat32, EndFloor: -math.MaxFloat32}
	if len(sample) > 0 {
		if low, high := usualRange(sample); low < high {
			read.Floor, read.EndFloor = math.FMA(-penaltyRanges, high-low, low), math.FMA(-endRanges, high-low, low)
		}
	}
	return read
}

// of returns a step's reward, given the stored one and the mark of the next row.
func (r Rewards) of(stored, next float32) float64 {
	if next == ended {
		return max(float64(stored), r.EndFloor) + r.Offset
	}
	return max(float64(stored), r.Floor) + r.Offset
}
