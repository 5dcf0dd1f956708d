package ppo

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
)

// leastWait is the number of rounds between exams whose episodes are short, as every new champion is stored.
const leastWait = 16

type exams struct {
	// Challenger is set while an exam is due, which is from Next steps on.
	Challenger *genome.Genome
	Next       int
	// Report is that of the round which the exam ends.
	Report *strategy.Report
	// Champion is its score on the exams' seeds. Fits says that it keeps to the limit on links, and Pruned that some challenger has.
	Champion     evolve.Score
	Fits, Pruned bool
}

func (s *search) fits(g *genome.Genome) bool { return len(g.Shape.Links) <= s.learner.Links }

// challenge begins an exam if one is due, or if pruning has just made the first network that is small enough.
func (s *search) challenge(newest *genome.Genome) {
	if e := &s.state.Exams; s.state.Steps >= e.Next || s.fits(newest) && !e.Pruned {
		e.Challenger = newest
	}
}

func (s *search) examEpisodes() int {
	return max(s.Lanes/16, 4, s.setup.Episodes, s.learner.Parallel)
}

func (s *search) askExam() []evolve.Request {
	requests := make([]evolve.Request, s.examEpisodes())
	for i := range requests {
		requests[i] = evolve.Request{Genome: s.state.Exams.Challenger, Seed: uint64(s.setup.Key.For("exams").At(i)), Episodes: 1}
	}
	return requests
}

// markExam crowns a challenger that beats the champion. Of two that are as safe, one that keeps to the limit on links beats one that does not.
func (s *search) markExam(told strategy.Told) strategy.Outcome {
	e, score, steps := &s.state.Exams, evolve.ScoreOf(told.Results), 0
	for _, result := range told.Results {
		steps += result.Steps
	}
	outcome := strategy.Outcome{Population: []evolve.Member{{Genome: e.Challenger, Fitness: s.state.Score}}, Report: e.Report}
	fits := s.fits(e.Challenger)
	if e.Pruned = fits; (told.Best == nil || e.beaten(score, fits)) && score.Failures < score.Count {
		outcome.Champion, e.Champion, e.Fits = &strategy.Claim{Exam: score.Count}, score, fits
	}
	e.Challenger, e.Report = nil, nil
	e.Next = s.state.Steps + max(int(float64(steps)*(1-s.learner.Exams)/s.learner.Exams), leastWait*s.Round)
	return outcome
}

func (e *exams) beaten(score evolve.Score, fits bool) bool {
	if fits != e.Fits && score.CompareSafety(e.Champion) == 0 {
		return fits
	}
	return score.Compare(e.Champion) > 0
}
