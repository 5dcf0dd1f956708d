package dynamics

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/internal/tasktest"
)

func TestItFindsARewardForStayingWithinBands(t *testing.T) {
	reward := func(x float64) float64 {
		switch {
		case x > 0.2 && x < 0.3:
			return 4
		case x < -0.8:
			return -2
		}
		return -1
	}
	task := bentTask()
	episodes, buffer := tasktest.Explored(t, task, "", 1, 60)
	fit := func() *World {
		w, err := new(Model).Fit(t.Context(), buffer, Fitting{Spec: task.Spec(), Hidden: []int{16}, OnlyRates: true})
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	if w := fit(); w.Bands != nil {
		t.Errorf("a smooth reward has the bands %+v", w.Bands)
	}

	buffer.Rows, buffer.Chunks, buffer.Tail, buffer.Units = 0, nil, nil, nil
	for _, e := range episodes {
		for i := range e.Rewards {
			e.Rewards[i] = reward(e.Observations[2*(i+1)])
		}
		buffer.Add([]*evolve.Transitions{e})
	}
	w := fit()
	if len(w.Bands) != 2 {
		t.Fatalf("the bands are %+v", w.Bands)
	}
	for _, left := range w.unexplained(w.usual()) {
		if math.Abs(float64(left)) > 1e-4 {
			t.Fatalf("the bands %+v miss a reward by %v", w.Bands, left)
		}
	}
}
