package trial

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
)

// part is a step that a budget cut short. Its evaluations count and are in the digest, but
// the strategy hears of them only with the rest. So a larger budget goes on as if there had been no cut.
type part struct {
	Before  logbook.Progress
	Results []evolve.Result
	// Fittest is entered for the final, if the search crowns by single evaluations.
	Fittest *logbook.Candidate
}

// settled returns the progress that the strategy knows of, and the results that it does not.
func (t *Trial) settled() (logbook.Progress, []evolve.Result) {
	if p := t.state.Part; p != nil {
		return p.Before, p.Results
	}
	return t.state.Progress, nil
}

// ApplyContext takes the step, whose work may be long. The results must line up with
// [Trial.Plan]. If there are fewer, the next plan is the rest of the step. After an
// error, such as the context's, the trial is of no further use.
func (t *Trial) ApplyContext(ctx context.Context, results []evolve.Result) (step logbook.Step, err error) {
	cut := len(results) > 0 && len(results) < len(t.Plan())
	before, earlier := t.settled()
	t.state.Progress, t.state.Part, results = before, nil, slices.Concat(earlier, results)
	if cut {
		step = t.log(t.planned[:len(results)], results)
		t.state.Part = &part{before, results, t.fittest(results)}
	} else if step, err = t.apply(ctx, results); err != nil {
		return step, err
	}
	step.Evaluations = step.Evaluations[len(earlier):]
	return step, nil
}

func (t *Trial) fittest(results []evolve.Result) (best *logbook.Candidate) {
	if a, _ := Find(t.config.Algorithm); a.Exams {
		return nil
	}
	for i, result := range results {
		c := logbook.Candidate{Genome: evolve.Learned(t.planned[i].Genome, result), Estimate: result.Fitness, After: t.state.Progress.Evaluations, Safety: result.Safety}
		if !evolve.Failed(result) && (best == nil || c.Compare(*best) > 0) {
			best = &c
		}
	}
	return best
}
