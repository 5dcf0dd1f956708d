package margin

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
)

// episode has one limit.
func episode(excess ...float64) []*evolve.Transitions {
	return []*evolve.Transitions{{Rewards: make([]float64, len(excess)), Excess: excess}}
}

func TestOnlyABaselineThatKeptToTheLimitsGuards(t *testing.T) {
	for peak, want := range map[float64][]float64{-2: {0.4}, 0.1: nil} {
		var r evolve.Request
		if New(episode(-2.5, peak, -2.5), true).Guard(&r); !slices.Equal(r.Margins, want) {
			t.Errorf("after a peak of %v the baseline takes over within %v", peak, r.Margins)
		}
	}
}

func TestForesightFollowsTheMomentumOfTheExcess(t *testing.T) {
	for want, excess := range map[float64][]float64{0: {-5, -4, -5, -4, -5}, 2: {-9, -5, -3, -2, -1.5}, mostForesight: {-5, -4, -3, -2, -1}} {
		m := New(episode(excess...), false)
		if m.Note(episode(excess...)); math.Abs(m.Foresight(0)-want) > 1e-9 {
			t.Errorf("%v gives %v steps, not %v", excess, m.Foresight(0), want)
		}
	}
}

func TestANearMissOrARescueRanksAsAViolation(t *testing.T) {
	m := New(episode(-1, -1), true)
	for _, c := range []struct {
		excess        float64
		rescues, want int
	}{{-0.3, 0, 0}, {-0.1, 0, 1}, {-0.3, 1, 1}} {
		if got := m.Strict(&evolve.Safety{Excess: []float64{c.excess}, Rescues: c.rescues}); got.Violations != c.want {
			t.Errorf("%+v ranks as %+v", c, got)
		}
	}
}

func TestTheCostRisesFromTheMarginsEdgeWithItsSlope(t *testing.T) {
	for excess, want := range map[float32]float32{-3: 0, -1: 0.25, 0: 1, 2: 3} {
		cost, slope := Cost(excess, 2)
		if further, _ := Cost(excess+1.0/128, 2); cost != want || math.Abs(float64((further-cost)*128-slope)) > 0.01 {
			t.Errorf("an excess of %v costs %v, with a slope of %v", excess, cost, slope)
		}
	}
}
