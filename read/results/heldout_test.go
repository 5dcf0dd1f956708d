package results

import (
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
)

func TestARivalsZerosAreFailuresOnlyWhereEveryScoreIsZeroOrOne(t *testing.T) {
	scoring := func(x float64) []artifacts.Entry { return slices.Repeat([]artifacts.Entry{{Fitness: x}}, 10) }
	for own, mayRise := range map[float64]bool{1: true, 29: false} {
		idle := standingOf(scoring(own), []artifacts.Showing{{Policy: evolve.Idle, Entries: scoring(0)}}).Rival(evolve.Idle)
		if *idle.High > 0 != mayRise {
			t.Errorf("beside scores of %v, ten zeros have an interval up to %v", own, *idle.High)
		}
	}
}
