// Package session runs batches on Temporal. A session lasts from a batch's Started
// event to its next event, and every process that works on it watches for that.
package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/read/results"
)

// Site is what this process has to run batches with.
type Site struct {
	// Data is the folder for locks and embedded servers.
	Data    string
	Store   store.Store
	Machine *activities.Machine
	// Cluster is nil unless an outside Temporal server is to be used.
	Cluster *Cluster
}

// ErrRunning refuses to touch a batch that another process is working on.
var ErrRunning = errors.New("is running in another process")

// Claim makes sure that no other process works on a batch, and keeps those of
// this data folder from starting to. It returns the batch as it then stands.
func (s *Site) Claim(ctx context.Context, b *results.Batch) (now *results.Batch, release func(), err error) {
	running := fmt.Errorf("batch %q %w", b.Name, ErrRunning)
	elsewhere := b.MayRunElsewhere(s.Data)
	release, err = runlock.Acquire(ctx, s.Data, b.Stored.Manifest.ID)
	if errors.Is(err, runlock.ErrHeld) {
		return nil, nil, running
	} else if err != nil {
		return nil, nil, err
	}
	if elsewhere && s.isAttended(ctx, b) {
		err = running
	} else {
		now, err = b.Refresh(ctx)
	}
	if err == nil && now.Event.Number != b.Event.Number && now.MayRunElsewhere(s.Data) {
		err = running
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return now, release, nil
}

// Cancel ends a batch's session, wherever it runs. It is false if there was none.
func (s *Site) Cancel(ctx context.Context, b *artifacts.Batch) (bool, error) {
	last, err := b.LastEvent(ctx)
	if err != nil || last.Value.Kind != artifacts.Started {
		return false, err
	}
	if _, err := b.AddEvent(ctx, last, artifacts.Event{Kind: artifacts.Cancelled}); errors.Is(err, artifacts.ErrSuperseded) {
		return s.Cancel(ctx, b)
	} else if err != nil {
		return false, err
	}
	s.retire(ctx, b.Ticket(last.Number))
	s.awaitStop(ctx, b, last.Number)
	return true, nil
}

// awaitStop lets the next command find a session's last steps stored. A killed
// process leaves its pulse behind, so that is not waited for long.
func (s *Site) awaitStop(ctx context.Context, b *artifacts.Batch, session int) {
	for began := time.Now(); time.Since(began) < 20*time.Second && pause(ctx, 100*time.Millisecond); {
		pulse, _ := b.LastPulse(ctx, session)
		if !runlock.Held(s.Data, b.Manifest.ID) && (pulse.IsZero() || time.Since(began) > signOfLife) {
			return
		}
	}
}

// retire clears an ended session from the cluster. A worker that finds its ticket
// does the same, so a failure here does no harm.
func (s *Site) retire(ctx context.Context, ticket artifacts.Ticket) {
	if s.Cluster == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	_ = s.Cluster.client.TerminateWorkflow(ctx, ticket.Workflow(), "", "the session has ended")
	_ = ticket.Withdraw(ctx, s.Store)
}

// scheduler is a connection to the Temporal server that runs a session.
type scheduler struct {
	client client.Client
	artifacts.Scheduler
	heartbeat time.Duration
}

// pause waits, and is false if the context ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
