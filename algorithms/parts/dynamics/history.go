package dynamics

import (
	"iter"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/internal/numeric/linalg"
)

const (
	// mostSteps are the newest, which a model learns from. A linear fit takes an even sample of linearSteps.
	mostSteps, linearSteps = 100_000, 8000
	// longestDelay bounds the dead time, in steps. It is also at most a quarter of the longest game.
	longestDelay = 48
)

// fading holds the retentions of the traces that stand for a plant's slower states.
var fading = []float32{0.6, 0.9}

func stepsOf(buffer *experience.Buffer) []experience.Step {
	return slices.Collect(buffer.Steps(mostSteps))
}

// sample returns at most n of some items, evenly spread.
func sample[T any](all []T, n int) []T {
	some := make([]T, min(n, len(all)))
	for i := range some {
		some[i] = all[i*len(all)/len(some)]
	}
	return some
}

// held says which observations change in under a tenth of the steps, and then by much.
// A coarse sensor also changes rarely, but by little.
func held(steps []experience.Step) []bool {
	held := make([]bool, len(steps[0].Observation))
	for i := range held {
		var values, jumps scaling.Moments
		for _, s := range steps {
			if values.Add(float64(s.Observation[i])); s.Next[i] != s.Observation[i] {
				jumps.Add(math.Abs(float64(s.Next[i] - s.Observation[i])))
			}
		}
		held[i] = jumps.Count == 0 || jumps.Count < values.Count/10 && jumps.Mean > values.Deviation()/3
	}
	return held
}

// jumps says that a held value changed in a step. Nothing that came before can predict that.
func (m *Model) jumps(s experience.Step) bool {
	for i, held := range m.Held {
		if held && s.Next[i] != s.Observation[i] {
			return true
		}
	}
	return false
}

// states goes through the state before each step. A slice lasts until the next.
func states(steps []experience.Step, past memory.Memory) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		size := len(steps[0].Observation) + len(past)
		state, before := make([]float32, size), make([]float32, size)
		noAction := make([]float32, len(steps[0].Action))
		for i, s := range steps {
			state, before = before, state
			action := noAction
			if copy(state, s.Observation); s.Age > 0 {
				action = steps[i-1].Action
			} else {
				clear(before)
				copy(before, s.Observation)
			}
			past.Advance(state, before, action)
			if !yield(i, state) {
				return
			}
		}
	}
}

func momentsOf(steps []experience.Step, past memory.Memory) []scaling.Moments {
	moments := make([]scaling.Moments, len(steps[0].Observation)+len(past))
	first := len(moments) - len(past)
	for at, state := range states(steps, past) {
		for i, x := range state {
			if i < first || !ofError(past[i-first]) || at >= recentStart(len(steps)) {
				moments[i].Add(float64(x))
			}
		}
	}
	return moments
}

// remembered returns, after some traces, those of the changes of the observations that move, then those of
// the actions as they were some steps ago, and then each of those steps' actions, the oldest first.
func (m *Model) remembered(past memory.Memory, actions, delay int) memory.Memory {
	for _, retention := range append([]float32{0}, fading...) {
		for i, held := range m.Held {
			if !held {
				past = append(past, memory.Trace{Source: memory.Change, Index: i, Retention: retention, Gain: 1})
			}
		}
	}
	oldest := len(past) + len(fading)*actions
	for _, retention := range fading {
		for i := range actions {
			past = append(past, memory.Trace{Source: memory.Delay, Index: oldest + i, Retention: retention, Gain: 1 - retention})
		}
	}
	for range (delay - 1) * actions {
		past = append(past, memory.Trace{Source: memory.Delay, Index: len(past) + actions, Gain: 1})
	}
	return append(past, memory.Fading(0, actions, 0)...)
}

// delay returns the number of past actions with which a linear fit does best, if each must earn its place.
func (m *Model) delay(steps []experience.Step) int {
	observations, actions, longest := len(m.Held), len(steps[0].Action), 1
	for _, s := range steps {
		longest = max(longest, min(s.Age/4, longestDelay))
	}
	// With the last n actions, traces of the newest span what traces of the nth do. So one memory serves for all n.
	past := m.remembered(nil, actions, longest)
	line := len(past) - longest*actions
	copy(past[line-len(fading)*actions:], memory.Fading(0, actions, fading...))

	var rows [][]float32
	for i, state := range states(steps, past) {
		if s := steps[i]; i%(len(steps)/linearSteps+1) == 0 && s.Age >= longest/2 && !s.Failed && !m.jumps(s) {
			row := slices.Concat(state, s.Action, []float32{1}, s.Next)
			for j, held := range m.Held {
				if held {
					row[j] = 0
				}
			}
			rows = append(rows, row)
		}
	}
	inputs := observations + len(past) + actions + 1
	g := linalg.NewGram(inputs+observations, len(rows), func(r int, values []float64) float64 {
		for i, x := range rows[r] {
			values[i] = float64(x)
		}
		return 1
	})
	count := float64(max(len(rows), 1))
	for i := range inputs {
		if i < observations+line || i >= observations+len(past) {
			g.Sweep(i, 1e-9*count)
		}
	}
	best, least := 1, math.Inf(1)
	for delay := 1; delay <= longest; delay++ {
		for i := range actions {
			g.Sweep(observations+len(past)-delay*actions+i, 1e-9*count)
		}
		cost := float64(delay*actions) * max(0.01, 8/count)
		for i, held := range m.Held {
			if !held {
				cost += exact.Log(max(g[inputs+i][inputs+i]/count, 1e-8))
			}
		}
		if cost < least {
			best, least = delay, cost
		}
	}
	return best
}
