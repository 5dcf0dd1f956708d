package heldout

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/exact/rng"
)

func tenOf(draw func() evolve.Result) []evolve.Result {
	results := make([]evolve.Result, 10)
	for i := range results {
		results[i] = draw()
	}
	return results
}

func against(own, baseline []evolve.Result) Test {
	return Test{Own: own, Rivals: map[evolve.FixedPolicy][]evolve.Result{evolve.Baseline: baseline}}
}

// The best of some trials is judged on the episodes that it was picked for. No controller is better than the baseline or above the goal.
func TestLuckRarelyPassesForSkill(t *testing.T) {
	const batches = 1000
	random := rng.Key(1).Stream()
	for name, c := range map[string]struct {
		draw func() evolve.Result
		mean float64
	}{
		"normal scores":  {func() evolve.Result { return evolve.Result{Fitness: random.Normal()} }, 0},
		"even scores":    {func() evolve.Result { return evolve.Result{Fitness: random.Uniform(-1, 1)} }, 0},
		"wins or losses": {func() evolve.Result { return evolve.Result{Fitness: math.Floor(random.Float() + 0.85)} }, 0.85},
		"failures":       {func() evolve.Result { return evolve.Result{Fitness: random.Normal(), Failed: random.Chance(0.3)} }, 0},
	} {
		for _, trials := range []int{1, 15, 100} {
			beats, solved := 0, 0
			for range batches {
				best := tenOf(c.draw)
				for range trials - 1 {
					if other := tenOf(c.draw); evolve.ScoreOf(other).Compare(evolve.ScoreOf(best)) > 0 {
						best = other
					}
				}
				test, risk := against(best, tenOf(c.draw)), Risk(trials, 0)
				if test.Standing(risk).Rival(evolve.Baseline).Outcome == Better {
					beats++
				}
				if test.Reaches(c.mean, risk) {
					solved++
				}
			}
			if t.Logf("%s, %d trials: %d beat it, %d solved", name, trials, beats, solved); max(beats, solved) > batches*falseClaims {
				t.Fail()
			}
		}
	}
}

func TestAllLooksTogetherRiskNoMoreThanOneTest(t *testing.T) {
	sum := 0.0
	for look := 1; look < 1000; look++ {
		sum += Risk(1, look)
	}
	if sum > Risk(1, 0) {
		t.Errorf("they risk %v", sum)
	}
}

func TestFailuresComeFirstAndSkillShows(t *testing.T) {
	random := rng.Key(2).Stream()
	around := func(mean float64) []evolve.Result {
		return tenOf(func() evolve.Result { return evolve.Result{Fitness: mean + random.Normal()} })
	}
	risky := around(100)
	risky[3].Failed = true
	for _, c := range []struct {
		test    Test
		links   int
		outcome Outcome
		warning string
	}{
		{against(around(5), around(0)), 1, Better, ""},
		{against(around(5), around(0)), 0, Better, "Do not use the controller: it has no links, so it ignores what it observes."},
		{against(around(-5), around(0)), 1, Worse, "Do not use the controller: it is worse than your baseline."},
		{against(risky, around(0)), 1, Worse, "The controller failed in 1 of 10 held-out episodes. Do not use it: it is worse than your baseline."},
	} {
		s := c.test.Standing(Risk(15, 0))
		if got := s.Rival(evolve.Baseline).Outcome; got != c.outcome || s.Warning(c.links) != c.warning {
			t.Errorf("%s with %q, want %s with %q", got, s.Warning(c.links), c.outcome, c.warning)
		}
	}
	if !(Test{Own: around(5)}).Reaches(0, Risk(15, 1)) || (Test{Own: risky}).Reaches(0, Risk(1, 0)) {
		t.Error("a goal must be confirmed by clear scores, and never with a failure")
	}
}

func TestARivalsZerosAreLossesOnlyWhereEveryScoreIsZeroOrOne(t *testing.T) {
	scoring := func(x float64) []evolve.Result { return slices.Repeat([]evolve.Result{{Fitness: x}}, 10) }
	for own, mayRise := range map[float64]bool{1: true, 29: false} {
		if high := *against(scoring(own), scoring(0)).Standing(falseClaims).Rival(evolve.Baseline).High; high > 0 != mayRise {
			t.Errorf("beside scores of %v, ten zeros have an interval up to %v", own, high)
		}
	}
}
