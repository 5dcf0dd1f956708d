package results

import (
	"context"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/heldout"
)

// Test returns the episodes behind a trial's held-out score, with its rivals'. It is empty until the trial is done.
func (b *Batch) Test(ctx context.Context, t Trial) (heldout.Test, error) {
	if t.Head.HeldOut == nil || t.tested != nil {
		return heldout.Test{Problem: b.Experiment.Problem, Own: t.tested}, nil
	}
	return b.Stored.Test(ctx, *t.Head.HeldOut)
}

// MostHeldOut returns the most episodes that the batch asks for, or that have tested one of its controllers.
func (b *Batch) MostHeldOut() int {
	most := min(b.Experiment.HeldOut, b.Experiment.Quota().HeldOut)
	for _, t := range b.Trials {
		if t.Head.HeldOut != nil {
			most = max(most, t.Head.HeldOut.Episodes)
		}
	}
	return most
}

// Recordings returns what a trial stored to put its held-out score in context.
func (b *Batch) Recordings(ctx context.Context, t Trial) ([]artifacts.Recording, error) {
	if t.Head.HeldOut == nil {
		return nil, nil
	}
	return t.Head.HeldOut.Recordings.Get(ctx, b.Stored)
}

// Standing returns a trial's, which is empty until it is done.
func (b *Batch) Standing(ctx context.Context, t Trial) (heldout.Standing, error) {
	return b.StandingAmong(ctx, t, b.Planned())
}

// StandingAmong is [Batch.Standing] for a trial that was picked as the best of so many.
func (b *Batch) StandingAmong(ctx context.Context, t Trial, among int) (heldout.Standing, error) {
	test, err := b.Test(ctx, t)
	return test.Standing(b.risk(t, among)), err
}

func (b *Batch) risk(t Trial, among int) float64 {
	look := 0
	if h := t.Head.HeldOut; h != nil && (b.Experiment.Stop.Target != nil || h.Look.Number > 1) {
		look = h.Look.Number
	}
	return heldout.Risk(among, look)
}
