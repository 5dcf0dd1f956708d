package results

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/replay"
)

// At returns a trial as a run with an earlier budget would have left it. Of its head
// only Progress, Final and HeldOut are set. The final and the test of that time are
// run anew, unless the trial once stopped there or the simulator has no Simulate.
func (b *Batch) At(ctx context.Context, t Trial, budget int, simulator func() replay.Restorer) (Trial, error) {
	curve, err := b.Curve(ctx, t)
	if err != nil {
		return t, err
	}
	i := slices.IndexFunc(curve, func(row logbook.Row) bool { return row.Evaluations >= budget })
	if i < 0 {
		plan := b.Event.Value.Plan
		plan.Stop.Evaluations = budget
		t.Done = b.DoneUnder(plan, t)
		return t, nil
	}
	then := t
	then.Done, then.Head = true, artifacts.Head{Progress: curve[i].Progress}

	heads, err := b.Heads(ctx, t)
	if err != nil {
		return t, err
	}
	for _, head := range heads {
		if h := head.Value; h.HeldOut != nil && h.Progress == then.Head.Progress && h.HeldOut.Episodes == b.Stored.HeldOutEpisodes(b.Event.Value.Plan, h) {
			then.Head.Final, then.Head.HeldOut = head.Value.Final, head.Value.HeldOut
			return then, nil
		}
	}
	if then.Head.Progress.Champion == 0 {
		return then, nil
	}
	runner := simulator()
	if runner.Simulate == nil {
		return then, nil
	}
	err = runner.Pool.Hold(ctx, func() error {
		controller, err := b.controllerAt(ctx, &then, heads, runner)
		if err != nil {
			return err
		}
		episodes := b.Stored.HeldOutEpisodes(b.Event.Value.Plan, then.Head)
		scores, err := runner.Simulate(ctx, b.Stored.HeldOutRequests(t.ID, controller, then.Head.Progress.Stage, episodes))
		then.Head.HeldOut, then.tested = new(artifacts.Summarise(scores)), scores
		then.Head.Usage = b.Stored.UsageOfOneRun(t.ID, then.Head, true)
		return err
	})
	return then, err
}

// controllerAt returns what a trial would have handed over at its progress, and sets its final.
func (b *Batch) controllerAt(ctx context.Context, t *Trial, heads []artifacts.Record[artifacts.Head], r replay.Restorer) (*genome.Genome, error) {
	if b.Experiment.Final == 0 {
		champion, err := b.championOf(ctx, heads, t.Head.Progress)
		if err != nil {
			return nil, err
		}
		return champion.Genome, nil
	}
	restored, err := r.RestoreRow(ctx, t.ID, heads, t.Head.Progress)
	if err != nil {
		return nil, err
	}
	race, err := restored.FinalWithin(b.Experiment.Final, b.Experiment.Quota().Final, func(requests []evolve.Request) ([]evolve.Result, error) { return r.Simulate(ctx, requests) })
	if err != nil {
		return nil, err
	}
	t.Head.Final = new(artifacts.FinalOf(race))
	return race.Winner.Genome, nil
}

// championOf finds the champion that a trial had at some point.
func (b *Batch) championOf(ctx context.Context, heads []artifacts.Record[artifacts.Head], p logbook.Progress) (*logbook.Champion, error) {
	for _, head := range heads {
		if head.Value.Progress.Evaluations < p.Champion {
			continue
		}
		champions, err := head.Value.Champions.Get(ctx, b.Stored)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(champions, func(c logbook.Champion) bool { return c.Number == p.Champion }); i >= 0 {
			return b.Stored.SoundChampion(head.Value.Champions, champions[i])
		}
	}
	return nil, &artifacts.DamageError{Key: b.Stored.Folder(), Problem: "lacks a champion that a curve names"}
}
