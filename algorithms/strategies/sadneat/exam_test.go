package sadneat

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

func sat(returns ...float64) (papers []paper) {
	for i, fitness := range returns {
		papers = append(papers, paper{Seed: uint64(i), Number: i + 1, Fitness: fitness})
	}
	return papers
}

func linked(links int) *genome.Genome {
	return &genome.Genome{Shape: genome.Dense(genome.Rectified, links, 1)}
}

func TestVerdicts(t *testing.T) {
	const failed = evolve.FailedFitness
	champion := &title{Genome: linked(100), Papers: sat(100, 50, 100, 50)}
	for name, c := range map[string]struct {
		links   int
		returns []float64
		want    verdict
	}{
		"far behind at once":          {100, []float64{80}, lost},
		"a little behind at first":    {100, []float64{95}, undecided},
		"a little ahead at first":     {100, []float64{105, 55}, undecided},
		"far ahead at once":           {100, []float64{200}, won},
		"ahead on the same seeds":     {100, []float64{95, 60, 100, 50}, won},
		"equal":                       {100, []float64{100, 50, 100, 50}, lost},
		"equal and smaller":           {50, []float64{100, 50, 100, 50}, won},
		"smaller, behind by chance":   {50, []float64{102, 47, 102, 48}, won},
		"smaller, always behind":      {50, []float64{99.9, 49.9, 99.9, 49.9}, lost},
		"smaller, with one bad fall":  {50, []float64{100, 50, 100, 10}, lost},
		"larger, and ahead by chance": {200, []float64{102, 48, 103, 48}, lost},
		"far ahead, with a failure":   {100, []float64{900, failed}, lost},
	} {
		e := &exam{Challenger: linked(c.links), Done: sat(c.returns...), Noise: 10, Span: 100}
		if got := e.verdict(champion); got != c.want {
			t.Errorf("%s: the verdict is %d, want %d", name, got, c.want)
		}
	}
}

func TestALuckyChampionMustSitNewPapers(t *testing.T) {
	champion := &title{Genome: linked(1), Papers: sat(9, 9, 9, 9), Defences: 2}
	champion.setPapers(4, 1)
	challenger, again := (&exam{Challenger: linked(1)}).requests(champion, 2)
	if len(challenger) != 2 || len(again) != 1 || again[0].Seed != challenger[0].Seed || again[0].Genome != champion.Genome {
		t.Errorf("the challenger sits %v, and the champion %v", challenger, again)
	}
}

func TestAnOldTrialsRobotCannotWinOnOneLuckyEpisode(t *testing.T) {
	begun, err := begin(setupFor(evolve.Problem{Inputs: 17, Outputs: 6, MaxSteps: 1000, StepRewards: true}, unchanged))
	if err != nil {
		t.Fatal(err)
	}
	s := begun.(*search)
	s.state.Title, s.line().Form = title{Genome: linked(100), Papers: sat(9800)}, form{Episodes: 200, Level: 9500, Noise: 50, Length: 1000}
	s.beginExam(linked(100), 350_000)
	s.state.Exam.Done = sat(20_000)
	if got := s.state.Exam.verdict(&s.state.Title); got != undecided || s.state.Exam.Least < 4 {
		t.Errorf("the verdict is %d, and the exam has at least %d papers", got, s.state.Exam.Least)
	}
}
