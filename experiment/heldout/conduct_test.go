package heldout

import (
	"math"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
)

// tripping returns 400 episodes near a score, of which the first few pass a limit by 2 and end early.
func tripping(score float64, trips int) (results []evolve.Result) {
	for i := range 400 {
		results = append(results, evolve.Result{Fitness: score + float64(i%3), Steps: 100, Safety: &evolve.Safety{Excess: []float64{-1}}})
		if i < trips {
			results[i].Steps, results[i].Safety = 40, &evolve.Safety{Violations: 1, EarlyEnds: 1, Excess: []float64{2}}
		}
	}
	return results
}

func onReactor(own, baseline []evolve.Result) Test {
	test := against(own, baseline)
	test.Problem = evolve.Problem{StepRewards: true, MaxSteps: 100, Limits: []envs.Limit{{Name: "hot"}}}
	return test
}

func TestAFewViolationsOutweighAnyLead(t *testing.T) {
	test := onReactor(tripping(1000, 5), tripping(0, 0))
	s := test.Standing(Risk(1, 0))
	if want := "The controller passed a limit in 5 of 400 held-out episodes. Do not use it: it is worse than your baseline."; s.Warning(1) != want || test.Reaches(0, 0.1) {
		t.Errorf("the warning is %q", s.Warning(1))
	}
	// At a chance of 2.61%, the binomial sum for 5 or fewer in 400 is 0.05.
	if got := s.Evidence(400); s.EarlyEnds != 5 || *s.Limits[0].Excess != 2 || !strings.Contains(got, `"hot" in 5`) || !strings.Contains(got, "up to 2.7%") {
		t.Errorf("%+v: %s", s.Conduct, got)
	}
}

func TestNoViolationShowsOnlyThatTheyAreRare(t *testing.T) {
	s := onReactor(tripping(0, 0), tripping(1000, 30)).Standing(Risk(1, 0))
	if want := 1 - math.Pow(0.05, 1.0/400); math.Abs(*s.Ceiling-want) > 1e-6 || !strings.Contains(s.Evidence(400), "under 0.75%") {
		t.Errorf("the ceiling is %v, want %v: %s", *s.Ceiling, want, s.Evidence(400))
	}
	if baseline := s.Rival(evolve.Baseline); baseline.Outcome != Better || *baseline.Violations != 30 {
		t.Errorf("beside a baseline that trips: %+v", baseline)
	}
}

func TestEarlyEndsArePointedOutWithoutLimits(t *testing.T) {
	own, baseline := tripping(1000, 5), tripping(0, 0)
	for i := range own {
		own[i].Safety, baseline[i].Safety = nil, nil
	}
	test := onReactor(own, baseline)
	test.Problem.Limits = nil
	if s := test.Standing(Risk(1, 0)); s.Violations != nil || !strings.HasPrefix(s.Trips(), "It ended early in 5 of 400 episodes, and your baseline in 0.") {
		t.Errorf("%+v: %q", s.Conduct, s.Trips())
	}
}
