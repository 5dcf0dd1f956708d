package artifacts

import (
	"context"
	"errors"
	"time"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/provenance"
)

// EventKind says what happened to a batch.
type EventKind string

// A session runs from a Started event to the next event. One that is followed by
// another Started event was killed.
const (
	Started     EventKind = "started"
	Interrupted EventKind = "interrupted"
	Cancelled   EventKind = "cancelled"
	Failed      EventKind = "failed"
	Finished    EventKind = "finished"
	Imported    EventKind = "imported"
	Deleted     EventKind = "deleted"
)

// Plan is what a resumption may change. It says where trials stop, and never alters their path.
type Plan struct {
	// Trials counts the trials of each variant.
	Trials int             `json:"trials"`
	Stop   experiment.Stop `json:"stop"`
	// HeldOut, unless it is 0, replaces the experiment's count of held-out episodes. It only ever rises.
	HeldOut int `json:"held_out,omitempty"`
	// Deadline, if set, ends each trial with its first row after that time.
	Deadline time.Time `json:"deadline,omitzero"`
}

// Event is a record in a batch's history. The last one says all about its state.
type Event struct {
	Kind   EventKind         `json:"kind"`
	Name   string            `json:"name"`
	Time   time.Time         `json:"time"`
	Origin provenance.Origin `json:"origin"`
	Plan   Plan              `json:"plan"`

	// Notes counts the batch's notes so far, so that the loss of one shows.
	Notes int `json:"notes,omitempty"`

	// Scheduler is set in a Started event.
	Scheduler *Scheduler `json:"scheduler,omitempty"`
	// Error is set in a Failed event.
	Error string `json:"error,omitempty"`
	// Digest and Heads are set in a Finished event. Heads has each trial's last
	// record, so that the loss of one shows.
	Digest Hash            `json:"digest,omitempty"`
	Heads  map[string]Link `json:"heads,omitempty"`
}

// Scheduler is the Temporal server of a session.
type Scheduler struct {
	Address   string `json:"address"`
	Namespace string `json:"namespace"`
	// Embedded says that the server lives and dies with the process that started the session.
	Embedded bool `json:"embedded"`
	// Cores counts those of an embedded server's process.
	Cores int `json:"cores,omitempty"`
	// Detached says that no process follows the session.
	Detached bool `json:"detached,omitempty"`
	// UI is the address of the server's web pages, if it is known.
	UI string `json:"ui,omitempty"`
}

// Events returns the batch's history.
func (b *Batch) Events() Sequence[Event] { return sequence[Event](b, "events/") }

// LastEvent returns the newest event. Before the first, it has no kind and the experiment's plan.
func (b *Batch) LastEvent(ctx context.Context) (Record[Event], error) {
	last, err := b.Events().Last(ctx)
	if last.Number == 0 {
		last.Value = Event{Time: b.Manifest.Created, Plan: Plan{Trials: b.Experiment.Trials, Stop: b.Experiment.Stop}}
	}
	return last, err
}

// ErrSuperseded says that another event came first.
var ErrSuperseded = errors.New("another process changed the batch meanwhile")

// AddEvent appends an event after the one that its caller decided on. An event
// without a plan keeps the last one's.
func (b *Batch) AddEvent(ctx context.Context, after Record[Event], event Event) (Record[Event], error) {
	event.Name, event.Time, event.Origin = b.Manifest.Name, time.Now().UTC(), provenance.Here()
	if event.Plan.Trials == 0 {
		event.Plan = after.Value.Plan
	}
	if b.HasOutsideSimulator() {
		var err error
		if event.Notes, err = b.Notes().Len(ctx); err != nil {
			return Record[Event]{}, err
		}
	}
	record, err := b.Events().Append(ctx, after.Link, event)
	if errors.Is(err, store.ErrExists) {
		err = ErrSuperseded
	}
	return record, err
}

// EndSession appends the event that ends a session, unless it has ended already.
func (b *Batch) EndSession(ctx context.Context, session int, event Event) error {
	start, err := b.Events().Get(ctx, session)
	if err != nil {
		return err
	}
	if _, err = b.AddEvent(ctx, start, event); errors.Is(err, ErrSuperseded) {
		return nil
	}
	return err
}

// CheckHeadsRemain reports damage if a head that a Finished event names is gone or another.
func (b *Batch) CheckHeadsRemain(ctx context.Context, finished Event) error {
	trials := b.Trials(finished.Plan)
	return Each(ctx, len(trials), func(ctx context.Context, i int) error {
		heads, want := b.Heads(trials[i]), finished.Heads[trials[i].String()]
		head, err := heads.Get(ctx, want.Number)
		if err == nil && head.Hash != want.Hash {
			return &DamageError{heads.Key(want.Number), "is not the record that the batch finished with"}
		}
		return err
	})
}
