package dynamics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/formula"
	"github.com/evolane/evolane/internal/numeric/linalg"
)

// leastLevels is the number of values that a held observation must have had to show what it does.
const leastLevels = 8

// left returns what the linear fit leaves of a step's change of an observation.
func (w *World) left(s *step, i int) float32 {
	weights := w.Linear[i]
	left := s.values[w.driving()+i] - s.values[i] - weights[w.driving()]
	for j, x := range s.values[:w.driving()] {
		left -= float32(weights[j] * x)
	}
	return left
}

// unseen marks the values of a state and an action that the networks do not read.
func (w *World) unseen() []bool {
	unseen := slices.Clone(w.Held)
	for _, t := range w.Memory {
		unseen = append(unseen, !w.Remembers || ofError(t))
	}
	return append(unseen, make([]bool, w.Actions)...)
}

// mayAct says that a held observation could be a load. Under any good controller a set point
// predicts the plant too, but it does not move it. Only the reward's formula tells the two apart.
func (w *World) mayAct(i int) bool {
	levels := 0
	for j := range w.steps {
		if j == 0 || w.steps[j].values[i] != w.steps[j-1].values[i] {
			levels++
		}
	}
	reads := func(value int) bool { return value == i || value == w.driving()+i }
	rewarded := slices.ContainsFunc(w.Formula.Terms, func(t formula.Term) bool { return reads(t.First) || reads(t.Second) })
	return levels >= leastLevels && w.Formula.Unexplained < 0.1 && !rewarded
}

// fitLinear fits each observation's change twice. The second time, steps that the first fit missed by far count less.
func (w *World) fitLinear() {
	n, inputs, unseen := w.Observations, w.driving()+1, append(w.unseen(), false)
	for i, held := range w.Held {
		unseen[i] = held && !w.mayAct(i)
	}
	steps := sample(w.predictable(), linearSteps)
	weights, count := slices.Repeat([]float64{1}, len(steps)), float64(max(len(steps), 1))
	λ := 1e-7 * count
	for pass := range 2 {
		g := linalg.NewGram(inputs+n, len(steps), func(r int, values []float64) float64 {
			s := steps[r]
			for i, x := range s.values[:inputs-1] {
				if values[i] = float64(x); unseen[i] {
					values[i] = 0
				}
			}
			values[inputs-1] = 1
			for i := range n {
				values[inputs+i] = float64(s.values[inputs-1+i] - s.values[i])
			}
			return weights[r]
		})
		for i := range inputs {
			g.Sweep(i, λ)
		}
		w.Linear, w.Spread = make([]dense.Vector, n), make(dense.Vector, n)
		for i := range n {
			// Neighbouring steps' errors are alike, so they are worth fewer independent ones.
			w.Linear[i] = narrowed(g.Relevant(inputs, inputs+i, λ, count/2))
		}
		w.weigh(steps, weights)
		if pass == 0 {
			w.keepLeverage(g, unseen, len(steps))
		}
	}
}

// weigh sets the spreads, and each step's weight as Student's t would.
func (w *World) weigh(steps []*step, weights []float64) {
	clear(weights)
	moving, left := 0.0, make([]float64, len(steps))
	for i := range w.Observations {
		sum := 0.0
		for r, s := range steps {
			left[r] = float64(w.left(s, i))
			sum += math.Abs(left[r])
		}
		if w.Held[i] || sum == 0 {
			continue
		}
		spread := sum / float64(len(steps))
		w.Spread[i], moving = float32(spread), moving+1
		for r, x := range left {
			weights[r] = math.FMA(x/spread, x/spread, weights[r])
		}
	}
	for r, squares := range weights {
		weights[r] = 7 / (6 + squares/max(moving, 1))
	}
}

// keepLeverage takes the inverse from the sums over a sample of the steps. Held values have no part in it, since they are drawn anew.
func (w *World) keepLeverage(g linalg.Gram, unseen []bool, sampled int) {
	w.Leverage = make([]dense.Vector, len(unseen))
	ignored := func(i int) bool { return unseen[i] || i < w.Observations && w.Held[i] }
	for i := range w.Leverage {
		w.Leverage[i] = make(dense.Vector, len(unseen))
		for j := range unseen {
			if !ignored(i) && !ignored(j) {
				w.Leverage[i][j] = float32(-g[i][j] * float64(sampled) / float64(len(w.steps)))
			}
		}
	}
}

func narrowed(values []float64) dense.Vector {
	narrow := make(dense.Vector, len(values))
	for i, x := range values {
		narrow[i] = float32(x)
	}
	return narrow
}
