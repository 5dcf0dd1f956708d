package trial_test

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/relay"
	"github.com/evolane/evolane/algorithms/trial"
)

func TestOnlyAnExamMakesAChampionAndStagnationAddsANode(t *testing.T) {
	c := small("sa-mbeann-plus")
	relayOf(c.Settings).Exam, relayOf(c.Settings).ExamEvery, relayOf(c.Settings).Patience = 2, 1, 3
	tr := start(t, c, nil)
	var seeds [2]uint64
	for i, exam := range []struct {
		scores  [2]float64
		crowned bool
		nodes   float64
	}{
		{[2]float64{1, 3}, true, 5},
		{[2]float64{0, 3.5}, false, 5},
		{[2]float64{2, 2}, true, 5}, // A tie goes to the later parent, but is no improvement.
		{[2]float64{9, evolve.FailedFitness}, false, 6},
		{[2]float64{3, 3}, true, 6},
	} {
		requests := tr.Plan()
		results, first := make([]evolve.Result, len(requests)), len(requests)-2
		for j := range results {
			results[j].Fitness = float64(1000 + j)
		}
		results[first].Fitness, results[first+1].Fitness = exam.scores[0], exam.scores[1]
		if now := [2]uint64{requests[first].Seed, requests[first+1].Seed}; i == 0 {
			seeds = now
		} else if now != seeds || now[0] == now[1] {
			t.Errorf("exam %d has the seeds %v, and the first had %v", i, now, seeds)
		}
		before := tr.Progress().Evaluations
		s := tr.Apply(results)
		if (s.Champion != nil) != exam.crowned || s.Row.MeanNodes != exam.nodes || s.Row.Evaluations != before+len(requests) {
			t.Fatalf("exam %d gives the champion %v and the row %+v", i, s.Champion, s.Row)
		}
		if exam.crowned && (s.Champion.Genome != requests[first].Genome || s.Row.Best != (exam.scores[0]+exam.scores[1])/2) {
			t.Errorf("exam %d crowns another genome, or gives it %v", i, s.Row.Best)
		}
	}
}

func relayOf(s trial.Settings) *relay.Settings { return registry.Section[relay.Settings](s, "relay") }
