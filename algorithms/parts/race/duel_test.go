package race

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

func played(returns ...float64) (episodes []Episode) {
	for i, fitness := range returns {
		episodes = append(episodes, Episode{Seed: uint64(i), Number: i + 1, Fitness: fitness})
	}
	return episodes
}

func TestVerdicts(t *testing.T) {
	const failed = evolve.FailedFitness
	incumbent := &Incumbent{Genome: &genome.Genome{}, Episodes: played(100, 50, 100, 50)}
	for name, c := range map[string]struct {
		size    float64
		returns []float64
		want    Verdict
	}{
		"far behind at once":          {0, []float64{80}, Lost},
		"a little behind at first":    {0, []float64{95}, Undecided},
		"a little ahead at first":     {0, []float64{105, 55}, Undecided},
		"far ahead at once":           {0, []float64{200}, Won},
		"ahead on the same seeds":     {0, []float64{95, 60, 100, 50}, Won},
		"equal":                       {0, []float64{100, 50, 100, 50}, Lost},
		"equal and smaller":           {-1, []float64{100, 50, 100, 50}, Won},
		"smaller, behind by chance":   {-1, []float64{102, 47, 102, 48}, Won},
		"smaller, always behind":      {-1, []float64{99.9, 49.9, 99.9, 49.9}, Lost},
		"smaller, with one bad fall":  {-1, []float64{100, 50, 100, 10}, Lost},
		"larger, and ahead by chance": {1, []float64{102, 48, 103, 48}, Lost},
		"far ahead, with a failure":   {0, []float64{900, failed}, Lost},
	} {
		e := &Duel{Size: c.size, Done: played(c.returns...), Noise: 10, Span: 100}
		if got := e.Verdict(incumbent); got != c.want {
			t.Errorf("%s: the verdict is %d, want %d", name, got, c.want)
		}
	}
}

func TestALuckyIncumbentMustPlayNewSeeds(t *testing.T) {
	incumbent := &Incumbent{Genome: &genome.Genome{}, Episodes: played(9, 9, 9, 9), Defences: 2}
	incumbent.Draw(4, 1)
	challenger, again := (&Duel{Challenger: &genome.Genome{}}).Next(incumbent, 2)
	if len(challenger) != 2 || len(again) != 1 || again[0] != challenger[0] {
		t.Errorf("the challenger plays %v, and the incumbent %v", challenger, again)
	}
}
