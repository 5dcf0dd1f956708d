package acceptance

import (
	"math"
	"slices"
)

const (
	// shortestHold steps make a set point one that can be followed. One that changes faster is a ramp.
	shortestHold = 5
	// bandShare of a step is the usual band of a settling time.
	bandShare = 0.05
	// steadyPart says that the last fifth of a hold stands for its steady state.
	steadyPart = 5
)

// Response says how a measurement followed its set point, in the worst hold of an episode for each figure.
// A hold is a stretch in which the set point stays the same.
type Response struct {
	// Offset is the size of the mean error in the steady part of a hold.
	Offset float64
	// Overshoot is how far the measurement went past the set point, from the side that it started on, or to either side if it started there.
	Overshoot float64
	// Settling counts the steps until the error stays within the band. It is the hold's length if it never does.
	Settling int
	// Unsettled says that the error left the band in the steady part of a hold.
	Unsettled bool
}

// Respond measures an episode, unless it has no hold. A band of 0 is 5% of its
// largest step: a change of the set point, or the error that it starts with.
func Respond(measured, wanted []float64, band float64) (r Response, ok bool) {
	holds := holdsOf(wanted)
	if len(holds) == 0 {
		return r, false
	}
	if band == 0 {
		before := measured[0]
		for _, h := range holds {
			band, before = max(band, bandShare*math.Abs(wanted[h.from]-before)), wanted[h.from]
		}
	}
	for _, h := range holds {
		r.add(measured[h.from:h.to], wanted[h.from], band)
	}
	return r, true
}

func (r *Response) add(measured []float64, wanted, band float64) {
	steady, sum := len(measured)-len(measured)/steadyPart, 0.0
	for step, y := range measured {
		if step >= steady {
			sum += y - wanted
		}
		if math.Abs(y-wanted) > band {
			r.Settling, r.Unsettled = max(r.Settling, step+1), r.Unsettled || step >= steady
		}
		if (y-wanted)*(measured[0]-wanted) <= 0 {
			r.Overshoot = max(r.Overshoot, math.Abs(y-wanted))
		}
	}
	r.Offset = max(r.Offset, math.Abs(sum)/float64(len(measured)-steady))
}

type hold struct{ from, to int }

// holdsOf leaves out a last hold that the episode's end has cut to under three quarters of the shortest before it.
func holdsOf(wanted []float64) (holds []hold) {
	for from, to := 0, 0; from < len(wanted); from = to {
		for to = from + 1; to < len(wanted) && wanted[to] == wanted[from]; {
			to++
		}
		longEnough := func(earlier hold) bool { return 4*(to-from) >= 3*(earlier.to-earlier.from) }
		cutOff := to == len(wanted) && len(holds) > 0 && !slices.ContainsFunc(holds, longEnough)
		if to-from >= shortestHold && !cutOff {
			holds = append(holds, hold{from, to})
		}
	}
	return holds
}

// Travel returns an action's mean change from one step to the next, or NaN for a single step.
func Travel(action []float64) float64 {
	if len(action) < 2 {
		return math.NaN()
	}
	sum := 0.0
	for step, u := range action[1:] {
		sum += math.Abs(u - action[step])
	}
	return sum / float64(len(action)-1)
}
