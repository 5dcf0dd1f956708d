package dynamics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/formula"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/envs"
)

// An integral keeps this share of itself in a step, and takes in an error up to some times the usual one.
const integralRetention, integralBound = 0.98, 1.5

// controlErrors returns, for each observation that the reward's formula wants at a set point, an integral of its
// distance from there and that distance. With them a controller finds its gains far sooner, and leaves no offset.
func controlErrors(buffer *experience.Buffer, steps []experience.Step, held []bool, spec envs.Spec) (traces memory.Memory) {
	lastAction := memory.Fading(0, len(steps[0].Action), 0)
	w := (&Model{Held: held, Memory: lastAction, Moments: momentsOf(steps, lastAction)}).newWorld(buffer, spec, steps)
	w.fitFormula()
	for i := range held {
		t, found := w.controlError(i)
		if !found {
			continue
		}
		var sizes []float32
		for _, s := range steps[recentStart(len(steps)):] {
			x := s.Observation[i] - float32(t.Ratio*s.Observation[t.Other]) - t.Offset
			sizes = append(sizes, max(x, -x))
		}
		slices.Sort(sizes)
		traces = append(traces, memory.Trace{Source: memory.Bounded, Index: len(traces) + 1, Retention: integralRetention, Gain: 1, Offset: integralBound * sizes[len(sizes)/2]}, t)
	}
	return traces
}

// controlError returns the argument of the formula's weightiest cost on an observation that moves.
func (w *World) controlError(i int) (t memory.Trace, found bool) {
	var cost formula.Term
	for _, term := range w.Formula.Terms {
		ownChange := term.Second != term.First && term.Second%w.driving() == i
		if term.Kind != formula.Linear && term.First%w.driving() == i && !ownChange && term.Weight < cost.Weight {
			cost = term
		}
	}
	if w.Held[i] || cost.Weight == 0 {
		return t, false
	}
	t = memory.Trace{Source: memory.Error, Index: i, Other: cost.Second % w.driving(), Gain: 1}
	if cost.Ratio != 0 {
		t.Ratio = float32(w.buffer.Units[t.Other].Size / w.buffer.Units[i].Size)
	}
	t.Offset = float32(math.FMA(-float64(t.Ratio), w.inputs.Shift[t.Other], w.inputs.Shift[i]) + float64(cost.Offset)/w.inputs.Scale[i])
	return t, true
}

// ofError says that a trace holds a control error, and so a set point.
func ofError(t memory.Trace) bool { return t.Source == memory.Error || t.Source == memory.Bounded }

// recentStart returns the first of the steps that give a control error its usual size. That shrinks as the controller learns.
func recentStart(steps int) int { return steps * 2 / 3 }
