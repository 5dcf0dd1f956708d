package artifacts

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/experiment/heldout"
)

// Played returns the episodes of the finals and tests at some of a trial's heads.
func (b *Batch) Played(ctx context.Context, id TrialID, heads []int) (logbook.Played, error) {
	played := logbook.Played{}
	for _, number := range heads {
		head, err := b.Heads(id).Get(ctx, number)
		if err == nil {
			err = b.addFinal(ctx, played, head.Value)
		}
		if err == nil {
			err = b.addTest(ctx, played, id, head.Value)
		}
		if err != nil {
			return nil, err
		}
	}
	return played, nil
}

func (b *Batch) addFinal(ctx context.Context, played logbook.Played, head Head) error {
	if head.Final == nil {
		return nil
	}
	entries, err := head.Final.Results.Get(ctx, b)
	for i, result := range Results(entries) {
		request := evolve.Request{Seed: entries[i].Seed, Episodes: 1, Stage: head.Progress.Stage, Observe: result.Observed != nil || result.Failed}
		played[logbook.RequestName(entries[i].Genome, request)] = result
		request.Observe, result.Observed = false, nil
		played[logbook.RequestName(entries[i].Genome, request)] = result
	}
	return err
}

func (b *Batch) addTest(ctx context.Context, played logbook.Played, id TrialID, head Head) error {
	controller, err := b.Controller(ctx, head)
	if err != nil || head.HeldOut == nil {
		return err
	}
	test, err := b.Test(ctx, *head.HeldOut)
	own := b.HeldOutRequests(id, controller, head.Progress.Stage, len(test.Own))
	add := func(policy evolve.FixedPolicy, results []evolve.Result) {
		for i, request := range b.TestRequests(policy, own[:min(len(own), len(results))]) {
			played.Add(request, results[i])
		}
	}
	add("", test.Own)
	for _, rival := range heldout.Rivals {
		add(rival, test.Rivals[rival])
	}
	return err
}
