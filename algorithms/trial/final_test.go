package trial_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/exact/rng"
)

// worth is a genome's fitness in the bowl without luck.
func worth(g *genome.Genome) (fitness float64) {
	for _, w := range g.Weights()[:2] {
		fitness -= math.Abs(w - 1)
	}
	return fitness
}

// luckyBowl has far more noise than good genomes differ by, and each genome has its own.
func luckyBowl(r evolve.Request) evolve.Result {
	random := rng.Key(r.Seed).At(int(math.Float64bits(r.Genome.Values[0]))).Stream()
	return evolve.Result{Fitness: worth(r.Genome) + 2*random.Normal(), Steps: 7}
}

func runTo(t *testing.T, c trial.Config, evaluations int, evaluate task) *trial.Trial {
	tr := start(t, c, nil)
	for tr.Progress().Evaluations < evaluations {
		step(tr, evaluate)
	}
	return tr
}

func final(tr *trial.Trial, share float64, evaluate task) *logbook.Final {
	race, _ := tr.Final(share, func(requests []evolve.Request) (results []evolve.Result, _ error) {
		for _, request := range requests {
			results = append(results, evaluate(request))
		}
		return results, nil
	})
	return race
}

func TestFinalBeatsTheLuckiestAndChangesNothing(t *testing.T) {
	var gain float64
	for seed := range uint64(20) {
		c := small("mbeann")
		c.Seed, mutationOf(c.Settings).AddNode = seed, 0
		tr := runTo(t, c, 3000, luckyBowl)
		before, _ := tr.Snapshot()
		gain += (worth(final(tr, 0.2, luckyBowl).Winner.Genome) - worth(tr.Champion().Genome)) / 20
		if after, _ := tr.Snapshot(); !bytes.Equal(before, after) {
			t.Fatal("the final changed the trial")
		}
	}
	if gain < 0.1 {
		t.Errorf("winners are worth %v more than champions", gain)
	}
}

func TestFinalKeepsToItsShareOnSeedsOfItsOwn(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		c, used := small("mbeann"), map[uint64]bool{}
		mutationOf(c.Settings).AddNode, c.Settings.Episodes = 0, rapid.IntRange(1, 3).Draw(r, "episodes")
		tr := runTo(t, c, rapid.IntRange(1, 1500).Draw(r, "budget"), func(request evolve.Request) evolve.Result {
			used[request.Seed] = true
			result := luckyBowl(request)
			result.Steps *= request.Episodes
			return result
		})
		for _, request := range c.HeldOut(nil, 0, 100) {
			used[request.Seed] = true
		}
		share := rapid.Float64Range(0.01, 1).Draw(r, "share")
		race, most := final(tr, share, luckyBowl), max(6, int(share*float64(tr.Progress().Evaluations*c.Settings.Episodes)))
		if len(race.Results) > most || slices.ContainsFunc(race.Evaluations, func(e logbook.Evaluation) bool { return used[e.Seed] }) {
			r.Fatalf("%d episodes of at most %d, or one on a seed of another use", len(race.Results), most)
		}
	})
}

func TestFinalCountsAFailureAgainstAController(t *testing.T) {
	// The best in the bowl fail in a third of their episodes.
	fragile := func(r evolve.Request) evolve.Result {
		random := rng.Key(r.Seed).Stream()
		if worth(r.Genome) > -0.6 && random.Chance(0.33) {
			return evolve.Result{Fitness: evolve.FailedFitness, Failed: true}
		}
		return evolve.Result{Fitness: worth(r.Genome) + random.Float()/100, Steps: 7}
	}
	c := small("mbeann")
	mutationOf(c.Settings).AddNode, mutationOf(c.Settings).Step = 0, 0.05
	tr := runTo(t, c, 500, fragile)
	if race := final(tr, 1, fragile); worth(tr.Champion().Genome) <= -0.6 || worth(race.Winner.Genome) > -0.6 {
		t.Errorf("the champion is worth %v, and the winner %v with %+v", worth(tr.Champion().Genome), worth(race.Winner.Genome), race.Score)
	}
}

func TestFinalHandsOverWhatWasLearnedSinceTheLastExam(t *testing.T) {
	// Every seed gives the same episode here, so the race ends after its opening.
	steady := func(r evolve.Request) evolve.Result { return evolve.Result{Fitness: worth(r.Genome), Steps: 7} }
	c := small("sa-mbeann-plus")
	c.Problem.StepRewards = false
	tr := runTo(t, c, 80, steady)
	race := final(tr, 1, steady)
	if untrained := worth(tr.Champion().Genome); untrained != -2 || worth(race.Winner.Genome) <= untrained || len(race.Results) != 6 {
		t.Errorf("the champion is worth %v, and the winner %v after %d episodes", untrained, worth(race.Winner.Genome), len(race.Results))
	}
}

func TestFinalKeepsToItsShareOfStepsWhenItsEpisodesAreLonger(t *testing.T) {
	c := small("mbeann")
	tr := runTo(t, c, 3000, luckyBowl)
	race := final(tr, 0.2, func(r evolve.Request) evolve.Result {
		result := luckyBowl(r)
		result.Steps *= 4
		return result
	})
	steps := 0
	for _, result := range race.Results {
		steps += result.Steps
	}
	if most := tr.Progress().Steps / 5; steps > most || steps < most*9/10 {
		t.Errorf("the final took %d steps of %d", steps, most)
	}
}
