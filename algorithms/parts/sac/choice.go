package sac

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
)

// best returns the legal option of a choice with the largest sum in a column.
func best(sums, legal dense.Matrix, choice action.Choice, column int) int {
	option, largest := choice.First, float32(math.Inf(-1))
	for i := choice.First; i < choice.End; i++ {
		if sum := sums.Row(i)[column]; legal.Row(i)[column] > 0 && sum > largest {
			option, largest = i, sum
		}
	}
	return option
}

// take makes the action in a column choose an option.
func take(actions dense.Matrix, choice action.Choice, column, option int) {
	for i := choice.First; i < choice.End; i++ {
		actions.Row(i)[column] = -1
	}
	actions.Row(option)[column] = 1
}

// rival returns a random legal option other than the taken one, or that one if there is none.
func rival(legal dense.Matrix, choice action.Choice, column, taken int, random *rng.Stream) int {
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

// compare adds to the actor's slope for its choices, after evaluate has seen its action.
// In each column one option is swapped for a rival, and the difference of their sums learns
// that of their values over a temperature. It returns the mean size of those differences.
func (r *workspace) compare(sums dense.Matrix, random *rng.Stream) (gap float64) {
	var pairs [batch][2]int
	var gains [batch]float64
	copy(r.other.Data, r.sample.Action.Data)
	for j := range batch {
		choice := r.Actions.Choices[random.Intn(len(r.Actions.Choices))]
		taken := best(sums, r.batch.Legal, choice, j)
		pairs[j] = [2]int{taken, rival(r.batch.Legal, choice, j, taken, random)}
		take(r.other, choice, j, pairs[j][1])
		gains[j] = -float64(r.q[0][j] + r.q[1][j])
	}
	r.evaluate(r.critic(), r.batch.Now, r.other)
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
