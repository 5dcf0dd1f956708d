package dynamics

import (
	"fmt"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/formula"
)

const (
	// The formula is fitted to an even sample of so many steps.
	formulaSteps = 1024
	// It tries the difference of any two observations if there are at most so many, or else of those that the reward is known to read.
	mostPaired = 12
	// It needs no g if it leaves less than the first share of the variance, or than the second in a model that only rates.
	exactFormula, closeFormula = 1e-6, 0.02
)

// values describes a step's values. The scale of one that the formula may not read is 0.
func (w *World) values() []formula.Value {
	values := make([]formula.Value, w.driving()+w.Observations)
	name := func(names []string, kind string, i int) string {
		if i < len(names) {
			return names[i]
		}
		return fmt.Sprintf("%s.%d", kind, i)
	}
	for i, unit := range w.buffer.Units {
		v := formula.Value{Name: name(w.spec.Names.Observations, "observation", i), Shift: math.FMA(w.inputs.Shift[i], unit.Size, unit.Origin), Scale: unit.Size / w.inputs.Scale[i]}
		values[i] = v
		v.Name = "next " + v.Name
		values[w.driving()+i] = v
	}
	for i, low := range w.spec.Actions.Low {
		half := (w.spec.Actions.High[i] - low) / 2
		v := formula.Value{Name: name(w.spec.Names.Actions, "action", i), Shift: low + half, Scale: half}
		values[w.States+i] = v
		v.Name = "last " + v.Name
		values[w.States-w.Actions+i] = v
	}
	return values
}

// pairs lists the differences that a reward may hold: an action's change, and the distance between two observations.
func (w *World) pairs() (pairs [][2]int) {
	for i := range w.Actions {
		pairs = append(pairs, [2]int{w.States + i, w.States - w.Actions + i})
	}
	next := w.driving()
	paired := func(i int) bool {
		return w.Observations <= mostPaired || len(w.spec.Rewarded) <= mostPaired && slices.Contains(w.spec.Rewarded, i)
	}
	for i, held := range w.Held {
		for j := 0; j < w.Observations && paired(i) && !held; j++ {
			if !paired(j) {
				continue
			}
			if pairs = append(pairs, [2]int{next + i, j}); j > i || w.Held[j] {
				pairs = append(pairs, [2]int{next + i, next + j}, [2]int{i, j})
			}
		}
	}
	return pairs
}

// usual returns the steps whose reward is of the usual kind. An end has its own.
func (w *World) usual() (steps []*step) {
	for i := range w.steps {
		if s := &w.steps[i]; !s.Failed && !s.Ended {
			steps = append(steps, s)
		}
	}
	return steps
}

// columns returns a row for each of the steps' values, and their rewards.
func (w *World) columns(steps []*step) (values [][]float32, rewards []float32) {
	values = make([][]float32, w.driving()+w.Observations)
	for i := range values {
		values[i] = make([]float32, len(steps))
	}
	for j, s := range steps {
		for i, x := range s.values {
			values[i][j] = x
		}
		rewards = append(rewards, float32(s.Reward))
	}
	return values, rewards
}

func (w *World) fitFormula() {
	// At a game's first step, the last action is not known.
	steps := slices.DeleteFunc(w.usual(), func(s *step) bool { return s.Floored || s.Age == 0 })
	if w.Formula = (formula.Formula{}); len(steps) > 0 {
		values, rewards := w.columns(sample(steps, formulaSteps))
		w.Formula = formula.Find(w.values(), w.pairs(), values, rewards)
	}
}

// unexplained returns what the formula leaves of some steps' rewards.
func (w *World) unexplained(steps []*step) []float32 {
	values, left := w.columns(steps)
	fitted := make([]float32, len(steps))
	w.Formula.Evaluate(fitted, values)
	addBands(fitted, w.Bands, values)
	for j := range left {
		left[j] -= fitted[j]
	}
	return left
}

// restOfReward returns the examples for g, and the size of its output.
func (w *World) restOfReward(f Fitting) (examples, float32) {
	e, steps := examples{unseen: make([]bool, w.driving()+w.Observations)}, w.usual()
	left, sum := w.unexplained(steps), 0.0
	for _, x := range left {
		sum += math.Abs(float64(x))
	}
	enough := exactFormula
	if f.OnlyRates {
		enough = closeFormula
	}
	if sum == 0 || len(w.Bands) > 0 || len(w.Formula.Terms) > 0 && w.Formula.Unexplained < enough {
		return e, 0
	}
	spread := float32(sum / float64(len(left)))
	for j, s := range steps {
		left[j] /= spread
		e.inputs, e.outputs = append(e.inputs, s.values), append(e.outputs, left[j:j+1])
	}
	return e, spread
}

// rewardUnit describes the model's rewards, which lack any offset that favours no action.
func (w *World) rewardUnit() formula.Value {
	unit := w.buffer.RewardUnit
	return formula.Value{Shift: math.FMA(-w.buffer.Rewards().Offset, unit.Size, unit.Origin), Scale: unit.Size}
}

// RewardRange returns the width of the middle four fifths of the stored rewards, in the model's unit.
func (w *World) RewardRange() float64 {
	var rewards []float64
	for _, s := range sample(w.steps, linearSteps) {
		rewards = append(rewards, s.Reward)
	}
	slices.Sort(rewards)
	tenth := len(rewards) / 10
	return rewards[len(rewards)-1-tenth] - rewards[tenth]
}

// Name returns that of an observation.
func (w *World) Name(i int) string { return w.values()[i].Name }

// RewardFormula returns the formula in the task's names and units.
func (w *World) RewardFormula() string { return w.Formula.Format(w.values(), w.rewardUnit()) }
