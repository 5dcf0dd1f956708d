package evolve

import (
	"cmp"
	"testing"

	"pgregory.net/rapid"
)

func TestFailuresThenViolationsRankBeforeTheScore(t *testing.T) {
	passed := func(fitness, excess float64) Result {
		return Result{Fitness: fitness, Safety: &Safety{Violations: 1, Excess: []float64{excess, -9}}}
	}
	kept := func(fitness float64) Result {
		return Result{Fitness: fitness, Safety: &Safety{Excess: []float64{-fitness, -1}}}
	}
	rising := [][]Result{
		{kept(9), {Failed: true}},
		{passed(9, 0.1), passed(9, 0.1)},
		{kept(8), passed(8, 5)},
		{kept(1), passed(1, 4)},
		{kept(2), passed(2, 4)},
		{kept(0), kept(0)},
		{kept(1)},
	}
	for i := 1; i < len(rising); i++ {
		if worse, better := ScoreOf(rising[i-1]), ScoreOf(rising[i]); better.Compare(worse) <= 0 || worse.Compare(better) >= 0 {
			t.Errorf("%+v does not beat %+v", better, worse)
		}
	}
}

func TestPenalisedFitnessRanksAsMembersDo(t *testing.T) {
	member := rapid.Custom(func(t *rapid.T) Member {
		m := Member{Fitness: rapid.SampledFrom([]float64{FailedFitness, -1e9, 0, 1, 2.5}).Draw(t, "fitness")}
		if excess := rapid.SampledFrom([]float64{-1, 1, 3}).Draw(t, "excess"); m.Fitness != FailedFitness {
			m.Safety = &Safety{Violations: int(min(max(excess, 0), 1)), Excess: []float64{excess}}
		}
		return m
	})
	rapid.Check(t, func(t *rapid.T) {
		members := rapid.SliceOfN(member, 1, 8).Draw(t, "members")
		penalised := Penalised(members)
		for i, a := range members {
			for j, b := range members {
				if cmp.Compare(penalised[i].Fitness, penalised[j].Fitness) != a.Compare(b) {
					t.Fatalf("members %d and %d get %v and %v", i, j, penalised[i].Fitness, penalised[j].Fitness)
				}
			}
		}
	})
}
