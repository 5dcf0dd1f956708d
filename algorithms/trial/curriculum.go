package trial

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
)

func (t *Trial) testIsDue() bool {
	return t.state.Progress.Stage+1 < t.config.Problem.Stages && t.state.Rows%t.config.Settings.Curriculum.Every == 0
}

func (t *Trial) planTest() evolve.Request {
	return evolve.Request{
		Genome:   t.scaled(t.state.Examinee.Genome),
		Seed:     uint64(t.config.Key().For("curriculum").At(t.state.Rows)),
		Episodes: t.config.Settings.Curriculum.Episodes,
		Stage:    t.state.Progress.Stage,
	}
}

func (t *Trial) applyTest(request evolve.Request, results []evolve.Result) logbook.Step {
	s := &t.state
	step := logbook.Step{Phase: logbook.CurriculumTest, Evaluations: []logbook.Evaluation{
		{Genome: request.Genome.Hash(), Seed: request.Seed, Parents: [2]int{s.Examinee.Number}},
	}}
	s.Progress.Digest = logbook.Chain(s.Progress.Digest, step.Phase, step.Evaluations, results)
	s.Examinee = nil
	// A mean of successes may fall a rounding error short of the fraction that it stands for.
	if !evolve.Failed(results[0]) && results[0].Rate >= t.config.Settings.Curriculum.Promote-1e-9 {
		t.promote()
	}
	return step
}

// promote starts the next stage. The champion stays only until that has one.
func (t *Trial) promote() {
	t.state.Progress.Stage++
	t.state.Candidates = candidates{}
	if promoter, ok := t.strategy.(strategy.Promoter); ok {
		promoter.Promote()
	}
}
