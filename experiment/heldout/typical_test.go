package heldout

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
)

func TestTheTypicalEpisodeIsATracedOneNearTheMedian(t *testing.T) {
	played := func(traced int, scores ...float64) (all []evolve.Result) {
		for i, score := range scores {
			if all = append(all, evolve.Result{Fitness: score}); i < traced {
				all[i].Trace = &evolve.Trace{}
			}
		}
		return all
	}
	beside := func(own, baseline []evolve.Result) Test {
		return Test{Own: own, Rivals: map[evolve.FixedPolicy][]evolve.Result{evolve.Baseline: baseline}}
	}
	for want, test := range []Test{
		{Own: played(0, 1, 9, 4, 5, 6)},
		beside(played(3, 5, 9, 4, 5, 6), played(3, 8, 7, 0, 3, 4)),
		{Own: played(3, 1, 9, 4, 5, 6)},
	} {
		if got := test.Typical(); got != want {
			t.Errorf("episode %d, want %d", got, want)
		}
	}
}
