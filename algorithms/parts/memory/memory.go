// Package memory gives a network the past as further inputs, called traces. Each is linear in its news:
//
//	trace′ = retention·trace + gain·news
//
// where the news is an observation's last change, the last action, what another trace held a
// step ago, or a control error. Before an episode's first step all are 0. So a controller can carry its
// memory as linear nodes, which [Memory.Wire] adds.
package memory

import (
	"slices"

	"github.com/evolane/evolane/algorithms/parts/scaling"
)

// Source is where a trace's news comes from.
type Source uint8

// The sources.
const (
	Change Source = iota
	Action
	// Delay reads a trace that comes later in the memory.
	Delay
	// Error reads the present observations: x[Index] − Ratio·x[Other] − Offset.
	Error
	// Bounded is a Delay whose news is kept within ±Offset. So an integral of an error does not wind up.
	Bounded
)

// Trace describes one input. Index counts among the observations, the actions or the traces.
type Trace struct {
	Source          Source
	Index           int
	Retention, Gain float32
	Other           int     `cbor:",omitempty"`
	Ratio, Offset   float32 `cbor:",omitempty"`
}

// Memory lists traces. A state is the observation, and then these.
type Memory []Trace

// Fading returns, for each retention, a trace of every observation's changes and then a mean of every action.
func Fading(observations, actions int, retentions ...float32) (m Memory) {
	for _, retention := range retentions {
		for i := range observations {
			m = append(m, Trace{Source: Change, Index: i, Retention: retention, Gain: 1})
		}
		for i := range actions {
			m = append(m, Trace{Source: Action, Index: i, Retention: retention, Gain: 1 - retention})
		}
	}
	return m
}

// Advance fills in the traces of a state, from the state before it and the action between them.
func (m Memory) Advance(state, before, action []float32) {
	first := len(state) - len(m)
	for i, t := range m {
		var news float32
		switch t.Source {
		case Change:
			news = state[t.Index] - before[t.Index]
		case Action:
			news = action[t.Index]
		case Delay:
			news = before[first+t.Index]
		case Bounded:
			news = min(max(before[first+t.Index], -t.Offset), t.Offset)
		case Error:
			news = state[t.Index] - float32(t.Ratio*state[t.Other]) - t.Offset
		}
		state[first+i] = float32(t.Retention*before[first+i]) + float32(t.Gain*news)
	}
}

// Input returns the shift and scale that turn a state's value into an input. Traces are
// not shifted, since nodes start at 0, and those of actions have the right size already.
func (m Memory) Input(moments []scaling.Moments, i int) (shift, scale float64) {
	if first := len(moments) - len(m); i < first {
		shift = moments[i].Mean
	} else if source := m[i-first].Source; source == Action || source == Delay {
		return 0, 1
	}
	return shift, moments[i].Scale(shift)
}

// Like says that two memories differ at most in their offsets, so a network that reads one can go on with the other.
func (m Memory) Like(other Memory) bool {
	return slices.EqualFunc(m, other, func(a, b Trace) bool {
		a.Offset = b.Offset
		return a == b
	})
}
