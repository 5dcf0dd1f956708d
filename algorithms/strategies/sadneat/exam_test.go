package sadneat

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/race"
)

func linked(links int) *genome.Genome {
	return &genome.Genome{Shape: genome.Dense(genome.Rectified, links, 1)}
}

func TestAnOldTrialsRobotCannotWinOnOneLuckyEpisode(t *testing.T) {
	s, err := New(setupFor(evolve.Problem{Inputs: 17, Outputs: 6, MaxSteps: 1000, StepRewards: true}, unchanged))
	if err != nil {
		t.Fatal(err)
	}
	s.state.Incumbent, s.state.Holder = race.Incumbent{Genome: linked(100), Episodes: []race.Episode{{Number: 1, Fitness: 9800}}}, 0
	s.line().Returns = returns{Episodes: 200, Level: 9500, Noise: 50, Length: 1000}
	s.beginExam(linked(100), 350_000)
	s.state.Exam.Done = []race.Episode{{Number: 2, Fitness: 20_000}}
	if got := s.state.Exam.Verdict(&s.state.Incumbent); got != race.Undecided || s.state.Exam.Least < 4 {
		t.Errorf("the verdict is %d, and the exam has at least %d episodes", got, s.state.Exam.Least)
	}
}
