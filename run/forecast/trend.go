package forecast

import (
	"math"
	"slices"
)

// mark is where a trial stood after some seconds, of which it spent some simulating.
type mark struct{ evaluations, episodes, steps, seconds, simulating float64 }

// trend holds the marks of a trial's start, from a zero one on.
type trend []mark

func (t trend) last() mark { return t[len(t)-1] }

// recent returns the index of the mark from which the last two thirds of the time were spent.
func (t trend) recent() int {
	return slices.IndexFunc(t, func(m mark) bool { return m.seconds >= t.last().seconds/3 })
}

// shows says that there are enough marks after whatever was dear only at first.
func (t trend) shows() bool { return len(t)-t.recent() > 2 }

// perEvaluation returns what a recent evaluation took.
func (t trend) perEvaluation() mark {
	from, to := t[min(t.recent(), len(t)-2)], t.last()
	n := to.evaluations - from.evaluations
	return mark{1, (to.episodes - from.episodes) / n, (to.steps - from.steps) / n, (to.seconds - from.seconds) / n, (to.simulating - from.simulating) / n}
}

// steepest bounds the power of its work that a trial's time grows with.
const steepest = 2.5

// extend returns the seconds at which some measure of work reaches a goal, and by what factor
// that work has slowed by then. The time grows with a power of the work since any cheap start, such as a warm-up.
func (t trend) extend(work func(mark) float64, goal float64) (seconds, slowing float64) {
	last, middle := t.last(), t[min(t.recent(), len(t)-2)]
	if goal <= work(last) || work(middle) == work(last) {
		return last.seconds, 1
	}
	start := t[max(0, slices.IndexFunc(t, func(m mark) bool { return m.seconds > last.seconds/100 })-1)]
	span := work(last) - work(start)
	power, before, further := 1.0, (work(middle)-work(start))/span, (goal-work(start))/span
	if before > 0 {
		// What a short start shows is no trend for a trial that is far longer.
		trust := min(1, 2/math.Log(further))
		power += trust * (min(max(math.Log((middle.seconds-start.seconds)/(last.seconds-start.seconds))/math.Log(before), 1), steepest) - 1)
	}
	return last.seconds + (last.seconds-middle.seconds)*(math.Pow(further, power)-1)/(1-math.Pow(before, power)), math.Pow(further, power-1)
}
