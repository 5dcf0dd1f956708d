// Package results reads batches from a store, also while they run. It never
// writes, and needs no Temporal server.
package results

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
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
	// Trials go variant by variant. Those that have not begun are among them, unless [ReadBegun] read the batch.
	Trials []Trial
	// Pulse is when a process last showed that it works on the session. It is zero if none has.
	Pulse time.Time

	onlyBegun bool
}

// Trial is where a trial stands.
type Trial struct {
	ID      artifacts.TrialID
	Variant experiment.Variant
	Done    bool
	// Head is zero before the trial's first record. Its Final and HeldOut are set only if Done.
	Head artifacts.Head
	Link artifacts.Link

	// tested holds the held-out episodes if they were simulated anew, and not stored.
	tested []evolve.Result
	// stored is the head as it was read, and next what the trial has to do there.
	stored artifacts.Head
	next   strategy.Phase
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

// ReadBegun is [Read] in memory that does not grow with the trials that wait.
func ReadBegun(ctx context.Context, stored *artifacts.Batch) (*Batch, error) {
	return (&Batch{Stored: stored, Name: stored.Manifest.Name, onlyBegun: true}).Refresh(ctx)
}

// Refresh returns the batch as it stands now. It reads only what may have changed.
func (b *Batch) Refresh(ctx context.Context) (*Batch, error) {
	event, err := b.Stored.LastEvent(ctx)
	if err != nil {
		return nil, err
	}
	plan := event.Value.Plan
	now := &Batch{Stored: b.Stored, Name: b.Name, Experiment: b.Stored.Under(plan), Event: event, onlyBegun: b.onlyBegun}
	if event.Value.Kind == artifacts.Started && !LockSpeaksForAll(b.Stored.Store, now.Embedded()) {
		if now.Pulse, err = b.Stored.LastPulse(ctx, event.Number); err != nil {
			return nil, err
		}
	}
	begun, err := b.Stored.BegunTrials(ctx, plan)
	if err != nil {
		return nil, err
	}
	ids := begun
	if !b.onlyBegun || now.Digest() != "" {
		ids = b.Stored.Trials(plan)
	}
	now.Trials, err = artifacts.Gather(ctx, len(ids), func(ctx context.Context, i int) (Trial, error) {
		t := Trial{ID: ids[i], Variant: now.Experiment.Variants[ids[i].Variant]}
		if earlier, found := b.Find(t.ID); found && b.Event.Link == event.Link {
			t = earlier
		}
		_, hasBegun := slices.BinarySearchFunc(begun, t.ID, artifacts.TrialID.Compare)
		return now.refreshTrial(ctx, t, hasBegun)
	})
	return now, err
}

// refreshTrial reads on from what is known of a trial.
func (b *Batch) refreshTrial(ctx context.Context, t Trial, hasBegun bool) (_ Trial, err error) {
	heads := b.Stored.Heads(t.ID)
	var head artifacts.Record[artifacts.Head]
	switch {
	case t.Done:
		return t, nil
	case b.Digest() != "":
		head, err = heads.Get(ctx, b.Event.Value.Heads[t.ID.String()].Number)
	case t.Link.Number > 0:
		head, err = heads.Since(ctx, artifacts.Record[artifacts.Head]{Link: t.Link, Value: t.stored})
	case hasBegun:
		head, err = heads.Last(ctx)
	}
	t.Head, t.stored, t.Link, t.next = head.Value, head.Value, head.Link, b.Stored.Next(b.Event.Value.Plan, t.ID, head.Value)
	t.Head.Usage = b.Stored.Position(t.ID, head.Value).Usage
	if t.Done = t.next == artifacts.PhaseDone; !t.Done {
		t.Head.Final, t.Head.HeldOut = nil, nil
	}
	return t, err
}

// Find returns one of the batch's trials.
func (b *Batch) Find(id artifacts.TrialID) (Trial, bool) {
	if i := b.place(id); i < len(b.Trials) && b.Trials[i].ID == id {
		return b.Trials[i], true
	}
	return Trial{}, false
}

func (b *Batch) place(id artifacts.TrialID) int {
	return sort.Search(len(b.Trials), func(i int) bool { return b.Trials[i].ID.Compare(id) >= 0 })
}

// Planned counts the batch's trials, begun or not.
func (b *Batch) Planned() int { return len(b.Experiment.Variants) * b.Experiment.Trials }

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

// DoneUnder says whether another plan would ask no more of a trial.
func (b *Batch) DoneUnder(plan artifacts.Plan, t Trial) bool {
	return b.Stored.Done(plan, t.ID, t.stored)
}

// Used returns the share of its budget that a trial has used: of evaluations, steps or episodes, whichever is largest.
func (b *Batch) Used(t Trial) float64 {
	stop, p := b.Experiment.Stop, t.Head.Progress
	used := float64(p.Evaluations) / float64(stop.Evaluations)
	if stop.Steps > 0 {
		used = max(used, float64(p.Steps)/float64(stop.Steps))
	}
	if search := b.Experiment.Quota().Search; stop.Episodes > 0 {
		used = max(used, float64(t.Head.Usage.Search)/float64(max(1, search)))
	}
	return used
}

// Completion returns how far a trial is, from 0 to 1. It is 1 only once the trial is done.
func (b *Batch) Completion(t Trial) float64 {
	if t.Done {
		return 1
	}
	return min(0.99, b.Used(t))
}

// MeanCompletion returns how far the whole batch is.
func (b *Batch) MeanCompletion() (sum float64) {
	for _, t := range b.Trials {
		sum += b.Completion(t)
	}
	return sum / float64(b.Planned())
}

// Of returns the trials of one variant.
func (b *Batch) Of(variant int) []Trial {
	return b.Trials[b.place(artifacts.TrialID{Variant: variant}):b.place(artifacts.TrialID{Variant: variant + 1})]
}

// Phase returns the phase of the trial's next step, or "waiting" or "done".
func (t Trial) Phase() strategy.Phase {
	switch {
	case t.Done:
		return "done"
	case t.Link.Number == 0:
		return "waiting"
	}
	return t.next
}
