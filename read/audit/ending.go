package audit

import (
	"context"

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
	test, err := l.batch.Test(ctx, stated)
	if err != nil {
		return err
	}
	summary, plan := artifacts.Summarise(test.Own), l.trial.planOf(head)
	summary.Results, summary.Recordings = stated.Results, stated.Recordings
	summary.Look = test.Look(l.batch.Under(plan), head.Usage.Looks)
	if summary != stated || stated.Episodes != l.batch.HeldOutEpisodes(plan, head) {
		return damage(key, "has a held-out score that does not follow from its episodes")
	}
	return nil
}
