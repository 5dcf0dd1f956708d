package dynamics

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/exact"
)

// Limit says that a game ends, with some chance, when an action or the next observation passes a threshold.
type Limit struct {
	// Value counts among a step's state, action and next observation. Side is 1 for an upper limit, and −1 for a lower one.
	Value           int
	Side, Threshold float32
	// Width is the distance over which a smooth limit comes into force, so that it has a gradient.
	Width float32
	// Reward is what such an end earns besides the usual.
	Chance, Reward float32
}

const (
	mostLimits, leastWidth = 8, 0.05
	// leastEvidence is the logarithm of how much more likely a limit must make the ends.
	leastEvidence = 4
)

func (l Limit) beyond(x float32) float32 { return float32(l.Side * (x - l.Threshold)) }

// timeLimit returns the length of the longest game if time seems to have ended that, and else 0.
// A task may keep its own clock, and may call that an end by its rule.
func (w *World) timeLimit() int {
	longest, games, cutOff := 0, 0, false
	for _, s := range w.steps {
		if s.Age+1 > longest {
			longest, games, cutOff = s.Age+1, 0, false
		}
		if s.Last && !s.Failed && s.Age+1 == longest {
			games, cutOff = games+1, cutOff || !s.Ended
		}
	}
	if cutOff || games > max(1, len(w.firsts)/4) {
		return longest
	}
	return 0
}

// ends says whether something other than time ended a game after a step.
func (w *World) ends(s *step) bool { return s.Failed || s.Ended && s.Age+1 != w.timedOut }

// fitLimits finds the limit that explains the ends best, sets aside the steps beyond it, and goes on.
func (w *World) fitLimits() {
	w.Limits = nil
	var open []*step
	low, high, longest := 0.0, 0.0, 0
	for i := range w.steps {
		s := &w.steps[i]
		if open, longest = append(open, s), max(longest, s.Age+1); !w.ends(s) {
			low, high = min(low, s.Reward), max(high, s.Reward)
		}
	}
	// Failures rank first, so one costs more than any game earns.
	failure := -2 * max(high-low, 1) * float64(min(longest, 100))

	for len(w.Limits) < mostLimits {
		l, found := w.bestLimit(open)
		if !found {
			return
		}
		var ended []*step
		open = slices.DeleteFunc(open, func(s *step) bool {
			past := l.beyond(s.values[l.Value]) > 0
			if past && w.ends(s) {
				ended = append(ended, s)
			}
			return past
		})
		sum := 0.0
		for j, extra := range w.unexplained(ended) {
			if ended[j].Failed {
				extra = float32(failure)
			}
			sum += float64(extra)
		}
		l.Reward, l.Width = float32(sum/float64(max(len(ended), 1))), leastWidth
		if i := l.Value - w.driving(); i >= 0 {
			l.Width = max(l.Width, w.missed[i])
		}
		w.Limits = append(w.Limits, l)
	}
}

func (w *World) bestLimit(steps []*step) (best Limit, found bool) {
	ended := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !w.ends(s) })
	if len(ended) == 0 {
		return best, false
	}
	all, ends := float64(len(steps)), float64(len(ended))
	most := leastEvidence + logLikelihood(ends, all)
	for value := w.States; value < len(steps[0].values); value++ {
		for _, side := range []float32{1, -1} {
			for _, c := range cuts(steps, ended, value, side) {
				// Of limits that do equally well, that with the widest gap is the likeliest cause.
				evidence := logLikelihood(c.ends, c.steps) + logLikelihood(ends-c.ends, all-c.steps) + float64(min(c.gap, 1))
				if evidence > most && c.ends*all > c.steps*ends {
					threshold := side * (c.at - min(c.gap, 1)/2)
					most, found, best = evidence, true, Limit{Value: value, Side: side, Threshold: threshold, Chance: float32(c.ends / c.steps)}
				}
			}
		}
	}
	return best, found
}

// cut counts the steps and the ends from a value on, and has the gap from there down to the next step.
type cut struct {
	at, gap     float32
	steps, ends float64
}

// cuts returns one at each end's value, times a side, from the largest down.
func cuts(steps, ended []*step, value int, side float32) (all []cut) {
	var places []float32
	for _, s := range ended {
		places = append(places, side*s.values[value])
	}
	slices.Sort(places)
	for i, at := range slices.Backward(places) {
		if i == 0 || places[i-1] < at {
			all = append(all, cut{at: at, gap: math.MaxFloat32, ends: float64(len(places) - i)})
		}
	}
	for _, s := range steps {
		x := side * s.values[value]
		first, _ := slices.BinarySearchFunc(all, x, func(c cut, x float32) int { return cmp.Compare(x, c.at) })
		if first < len(all) {
			all[first].steps++
		}
		if first > 0 {
			all[first-1].gap = min(all[first-1].gap, all[first-1].at-x)
		}
	}
	for i := 1; i < len(all); i++ {
		all[i].steps += all[i-1].steps
	}
	return all
}

// logLikelihood is that of some ends among some steps, if each had the same chance.
func logLikelihood(ends, steps float64) (sum float64) {
	for _, count := range []float64{ends, steps - ends} {
		if count > 0 {
			sum = math.FMA(count, exact.Log(count/steps), sum)
		}
	}
	return sum
}
