package softac

import (
	"math"

	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/dense"
)

// best returns the legal option of a choice with the largest sum in a column.
func best(sums, legal dense.Matrix, choice experience.Choice, column int) int {
	option, largest := choice.First, float32(math.Inf(-1))
	for i := choice.First; i < choice.End; i++ {
		if sum := sums.Row(i)[column]; legal.Row(i)[column] > 0 && sum > largest {
			option, largest = i, sum
		}
	}
	return option
}

// take makes the action in a column choose an option.
func take(action dense.Matrix, choice experience.Choice, column, option int) {
	for i := choice.First; i < choice.End; i++ {
		action.Row(i)[column] = -1
	}
	action.Row(option)[column] = 1
}

// rival returns a random legal option other than the taken one, or that one if there is none.
func rival(legal dense.Matrix, choice experience.Choice, column, taken int, random *rng.Stream) int {
	option, seen := taken, 0
	for i := choice.First; i < choice.End; i++ {
		if i != taken && legal.Row(i)[column] > 0 {
			if seen++; random.Intn(seen) == 0 {
				option = i
			}
		}
	}
	return option
}

// compare adds to the actor's slope for its choices, after judge has seen its action.
// In each column one option is swapped for a rival, and the difference of their sums learns
// that of their values over a temperature. It returns the mean size of those differences.
func (r *room) compare(sums dense.Matrix, random *rng.Stream) (gap float64) {
	var pairs [batch][2]int
	var gains [batch]float64
	copy(r.other.Data, r.action.Data)
	for j := range batch {
		choice := r.Actions.Choices[random.Intn(len(r.Actions.Choices))]
		taken := best(sums, r.batch.Legal, choice, j)
		pairs[j] = [2]int{taken, rival(r.batch.Legal, choice, j, taken, random)}
		take(r.other, choice, j, pairs[j][1])
		gains[j] = -float64(r.q[0][j] + r.q[1][j])
	}
	r.judge(r.critic(), r.batch.Now, r.other)
	temperature, slope := max(0.3*r.Gap, 1e-9), r.actor.Slope()
	for j, pair := range pairs {
		gain := gains[j] + float64(r.q[0][j]+r.q[1][j])
		gap += math.Abs(gain)
		// The doubt keeps the sums apart by little enough that exploration still tries the worse option.
		const doubt = 0.02
		wanted := math.FMA(1-2*doubt, exact.Sigmoid(gain/temperature), doubt)
		excess := float32(exact.Sigmoid(float64(sums.Row(pair[1])[j]-sums.Row(pair[0])[j])) - wanted)
		slope.Row(pair[1])[j] += excess
		slope.Row(pair[0])[j] -= excess
	}
	return gap / batch
}

// Expected sets action to the mean of what sums would do with little noise: their
// tanh, and for a choice the softmax of the legal ones, from −1 to 1.
func Expected(actions experience.Actions, action, sums, legal dense.Matrix) {
	squash(actions.Continuous*sums.Stride, action.Data, sums.Data)
	for _, choice := range actions.Choices {
		options := action.Slice(choice.First, choice.End-choice.First)
		for i := range options.Data {
			options.Data[i] = -1e30
			if at := choice.First*sums.Stride + i; legal.Data[at] > 0 {
				options.Data[i] = sums.Data[at]
			}
		}
		softmax(batch, options.Data, options.Rows, options.Stride)
		for i, p := range options.Data {
			options.Data[i] = p + p - 1
		}
	}
}

// Imitate sets slope to the gradient, by the sums, of the cross-entropy between a
// wanted action and the [Expected] one.
func Imitate(actions experience.Actions, slope, sums, legal, wanted dense.Matrix) {
	Expected(actions, slope, sums, legal)
	subtract(len(wanted.Data), slope.Data, slope.Data, wanted.Data)
}
