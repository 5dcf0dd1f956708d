package artifacts

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/evolane/evolane/artifacts/store"
)

// Ticket tells a cluster's workers of a session that wants them.
type Ticket struct {
	Name, ID string
	// Session is the number of the batch's Started event.
	Session int
}

// Ticket returns the ticket of one of the batch's sessions.
func (b *Batch) Ticket(session int) Ticket { return Ticket{b.Manifest.Name, b.Manifest.ID, session} }

// The key says it all, so one listing finds every session.
func (t Ticket) key() string { return fmt.Sprintf("queues/%s_%d_%s", t.ID, t.Session, t.Name) }

// Post makes the ticket known.
func (t Ticket) Post(ctx context.Context, s store.Store) error {
	if err := s.Create(ctx, t.key(), []byte{Format}); !errors.Is(err, store.ErrExists) {
		return err
	}
	return nil
}

// Withdraw removes the ticket.
func (t Ticket) Withdraw(ctx context.Context, s store.Store) error { return s.Delete(ctx, t.key()) }

// Tickets returns the posted tickets. Their sessions may have ended since.
func Tickets(ctx context.Context, s store.Store) ([]Ticket, error) {
	names, err := s.List(ctx, "queues/")
	var tickets []Ticket
	for _, name := range names {
		if parts := strings.SplitN(name, "_", 3); len(parts) == 3 {
			if session, err := strconv.Atoi(parts[1]); err == nil {
				tickets = append(tickets, Ticket{Name: parts[2], ID: parts[0], Session: session})
			}
		}
	}
	return tickets, err
}

// TaskQueue returns the name of the batch's own Temporal task queue.
func (t Ticket) TaskQueue() string { return fmt.Sprintf("evolane-%s-%d", t.ID, t.Session) }

// Workflow returns the ID of the session's batch workflow.
func (t Ticket) Workflow() string { return fmt.Sprintf("%s.%s.%d", t.Name, t.ID, t.Session) }

// TrialWorkflow returns the ID of a trial's workflow in the session.
func (t Ticket) TrialWorkflow(id TrialID) string { return t.Workflow() + ".trial-" + id.String() }
