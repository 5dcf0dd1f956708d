package dynamics

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/internal/tasktest"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/exact/rng"
)

func TestAConfinedWorldDoubtsOnlyWhatItHasNotSeen(t *testing.T) {
	w := explored(t, tasktest.Plant{DeadTime: 2, Unit: 1}.Task(), 4)
	w.Confine()
	step, random := w.NewTransitions(1, batch)[0], rng.Key(1).Stream()
	state, action := dense.NewMatrix(w.States, batch), dense.NewMatrix(w.Actions, batch)
	w.Stored(state, action, &random)
	step.Forward(0, state, action)
	doubted := 0
	for _, doubt := range step.Doubt {
		if doubt > 0 {
			doubted++
		}
	}
	if doubted > batch/20 {
		t.Errorf("it doubts %d of %d stored steps", doubted, batch)
	}

	doubtAt := func(y float32) float64 {
		state.Row(0)[0] = y
		step.Forward(0, state, action)
		return float64(step.Doubt[0])
	}
	slope := (doubtAt(6.01) - doubtAt(5.99)) / 0.02
	far, g := doubtAt(6), w.NewGradient(batch)
	g.Doubt[0] = 1
	if step.Back(g); far < 10 || math.Abs(float64(g.State.Row(0)[0])/slope-1) > 0.01 {
		t.Errorf("far away the doubt is %v, with the slope %v and the gradient %v", far, slope, g.State.Row(0)[0])
	}
}
