package audit

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
)

// checkEnding holds a head's final and held-out score, if it has them, against their episodes.
func (l *ledger) checkEnding(ctx context.Context, key string, head artifacts.Head) error {
	if wanted := l.batch.Experiment.Final > 0; head.Final != nil && !wanted || head.Final == nil && wanted && head.HeldOut != nil {
		return damage(key, "has a final where the settings have none, or lacks one")
	}
	if head.Final != nil {
		if err := l.checkFinal(ctx, key, head); err != nil {
			return err
		}
	}
	if head.HeldOut == nil {
		return nil
	}
	return l.checkHeldOut(ctx, key, head)
}

func (l *ledger) checkFinal(ctx context.Context, key string, head artifacts.Head) error {
	stated := *head.Final
	entries, err := stated.Results.Get(ctx, l.batch)
	if err != nil {
		return err
	}
	winner, err := l.batch.Controller(ctx, head)
	if err != nil {
		return err
	}
	var race *logbook.Final
	if winner != nil {
		race = &logbook.Final{
			Winner: logbook.Candidate{Genome: winner, After: stated.After}, Finalists: stated.Finalists,
			Evaluations: artifacts.Evaluations(entries), Results: artifacts.Results(entries),
		}
	}
	if !sameFigures(artifacts.FinalOf(race), stated) {
		return damage(key, "has a final that does not follow from its episodes and its winner")
	}
	return nil
}

func sameFigures(derived, stated artifacts.Final) bool {
	derived.Winner, derived.Results = stated.Winner, stated.Results
	return derived == stated
}

func (l *ledger) checkHeldOut(ctx context.Context, key string, head artifacts.Head) error {
	stated := *head.HeldOut
	entries, err := stated.Results.Get(ctx, l.batch)
	if err != nil {
		return err
	}
	summary := artifacts.Summarise(artifacts.Results(entries))
	summary.Results, summary.Showings = stated.Results, stated.Showings
	// A later plan may have raised the count that this head had.
	counted := stated.Episodes == l.batch.HeldOutEpisodes(artifacts.Plan{}, head) || l.champion != nil && 0 < stated.Episodes && stated.Episodes <= l.plan.HeldOut
	if summary != stated || !counted {
		return damage(key, "has a held-out score that does not follow from its episodes")
	}
	showings, err := stated.Showings.Get(ctx, l.batch)
	if slices.ContainsFunc(showings, func(s artifacts.Showing) bool { return len(s.Entries) == 0 || len(s.Entries) > stated.Episodes }) {
		return damage(stated.Showings.Key(l.batch), "compares the controller on episodes that it did not play")
	}
	return err
}
