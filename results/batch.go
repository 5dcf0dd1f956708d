// Package results reads batches from a store, also while they run. It never
// writes, and needs no Temporal server.
package results

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment"
)

// Batch is a batch as it stood when it was read.
type Batch struct {
	Stored *artifacts.Batch
	Name   string
	// Experiment has the current number of trials and stopping rules.
	Experiment experiment.Experiment
	// Event is the last one of the batch.
	Event artifacts.Record[artifacts.Event]
	// Trials go variant by variant, and include those that have not begun.
	Trials []Trial
}

// Trial is where a trial stands.
type Trial struct {
	ID      artifacts.TrialID
	Variant experiment.Variant
	Done    bool
	// Head is zero before the trial's first record. Its HeldOut is set only if Done.
	Head artifacts.Head
	Link artifacts.Link
}

// Load reads a batch and the newest head of each trial.
func Load(ctx context.Context, s store.Store, name string) (*Batch, error) {
	stored, err := artifacts.Open(ctx, s, name)
	if err != nil {
		return nil, err
	}
	return Read(ctx, stored)
}

// Read is [Load] for a batch that is open.
func Read(ctx context.Context, stored *artifacts.Batch) (*Batch, error) {
	return (&Batch{Stored: stored, Name: stored.Manifest.Name}).Refresh(ctx)
}

// Refresh returns the batch as it stands now. It reads only what may have changed.
func (b *Batch) Refresh(ctx context.Context) (*Batch, error) {
	event, err := b.Stored.LastEvent(ctx)
	if err != nil {
		return nil, err
	}
	plan := event.Value.Plan
	now := &Batch{Stored: b.Stored, Name: b.Name, Experiment: b.Stored.Experiment, Event: event}
	now.Experiment.Trials, now.Experiment.Stop = plan.Trials, plan.Stop
	begun, err := b.Stored.Begun(ctx)
	if err != nil {
		return nil, err
	}
	ids := b.Stored.Trials(plan)
	now.Trials, err = artifacts.Gather(ctx, len(ids), func(ctx context.Context, i int) (Trial, error) {
		t := Trial{ID: ids[i], Variant: now.Experiment.Variants[ids[i].Variant]}
		if b.Event.Link == event.Link && b.Trials[i].Done {
			return b.Trials[i], nil
		}
		heads := b.Stored.Heads(t.ID)
		var head artifacts.Record[artifacts.Head]
		var err error
		if event.Value.Digest != "" {
			head, err = heads.Get(ctx, event.Value.Heads[t.ID.String()].Number)
		} else if b.Event.Link == event.Link && b.Trials[i].Link.Number > 0 {
			head, err = heads.Since(ctx, artifacts.Record[artifacts.Head]{Link: b.Trials[i].Link, Value: b.Trials[i].Head})
		} else if begun[t.ID.String()] {
			head, err = heads.Last(ctx)
		}
		t.Head, t.Link, t.Done = head.Value, head.Link, b.Stored.Done(plan, head.Value)
		if !t.Done {
			t.Head.HeldOut = nil
		}
		return t, err
	})
	return now, err
}

// Digest returns the batch's digest, or "" until all of its trials are done.
func (b *Batch) Digest() artifacts.Hash { return b.Event.Value.Digest }

// Done counts the trials that are done.
func (b *Batch) Done() (n int) {
	for _, t := range b.Trials {
		if t.Done {
			n++
		}
	}
	return n
}

// Of returns the trials of one variant.
func (b *Batch) Of(variant int) []Trial {
	return b.Trials[variant*b.Experiment.Trials:][:b.Experiment.Trials]
}

// Champion returns a trial's best genome, or nil if it has none yet.
func (b *Batch) Champion(ctx context.Context, t Trial) (*trial.Champion, error) {
	return b.Stored.Champion(ctx, t.Head)
}

// Best returns the trial with the best champion among some: by stage, then by
// held-out score if all have one, and else by y_max. It is false if none has a champion.
func Best(trials []Trial) (Trial, bool) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Head.Progress.Champion == 0 })
	if len(trials) == 0 {
		return Trial{}, false
	}
	score := func(t Trial) float64 { return t.Head.Progress.Best }
	if !slices.ContainsFunc(trials, func(t Trial) bool { return t.HeldOut() == nil }) {
		score = func(t Trial) float64 { return *t.HeldOut() }
	}
	best := trials[0]
	for _, t := range trials {
		if stage, top := t.Head.Progress.Stage, best.Head.Progress.Stage; stage > top || stage == top && score(t) > score(best) {
			best = t
		}
	}
	return best, true
}

// Phase returns the phase of the trial's next step, or "waiting" or "done".
func (t Trial) Phase() trial.Phase {
	switch {
	case t.Done:
		return "done"
	case t.Link.Number == 0:
		return "waiting"
	}
	return t.Head.Phase
}

// HeldOut returns the champion's mean over fresh episodes, or nil if there is none.
func (t Trial) HeldOut() *float64 {
	if h := t.Head.HeldOut; h != nil && h.Episodes > h.Failures {
		return &h.Mean
	}
	return nil
}

// Curve returns a row for each of a trial's generations or rounds.
func (b *Batch) Curve(ctx context.Context, t Trial) ([]trial.Row, error) {
	return collect(ctx, b, t, func(h artifacts.Head) artifacts.Ref[[]trial.Row] { return h.Curve })
}

// Log returns a trial's steps, with every true evaluation.
func (b *Batch) Log(ctx context.Context, t Trial) ([]artifacts.Step, error) {
	return collect(ctx, b, t, func(h artifacts.Head) artifacts.Ref[[]artifacts.Step] { return h.Log })
}

// Heads returns all of a trial's heads, up to the one that was read.
func (b *Batch) Heads(ctx context.Context, t Trial) ([]artifacts.Record[artifacts.Head], error) {
	heads := b.Stored.Heads(t.ID)
	return heads.Between(ctx, heads.Start(), t.Link.Number)
}

// collect joins the lists that each of a trial's heads added.
func collect[T any](ctx context.Context, b *Batch, t Trial, part func(artifacts.Head) artifacts.Ref[[]T]) ([]T, error) {
	heads, err := b.Heads(ctx, t)
	if err != nil {
		return nil, err
	}
	parts, err := artifacts.Gather(ctx, len(heads), func(ctx context.Context, i int) ([]T, error) {
		return part(heads[i].Value).Get(ctx, b.Stored)
	})
	return slices.Concat(parts...), err
}
