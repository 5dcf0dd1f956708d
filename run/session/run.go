package session

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/rollout"
	"github.com/evolane/evolane/run/embedded"
	"github.com/evolane/evolane/workflows"
)

// Submit leaves a claimed batch to the cluster's workers.
func (s *Site) Submit(ctx context.Context, b *results.Batch, plan artifacts.Plan) error {
	scheduler := s.Cluster.scheduler
	scheduler.Detached = true
	a, err := s.begin(ctx, scheduler, b, plan)
	if err == nil {
		_, err = a.submit(ctx)
	}
	return err
}

// Run works on a claimed batch until its session ends, and returns it as it then
// stands. Show gets it now and then, first before any work.
func (s *Site) Run(ctx context.Context, b *results.Batch, plan artifacts.Plan, runner *rollout.Runner, show func(*results.Batch)) (*results.Batch, error) {
	ctx, broken := context.WithCancelCause(ctx)
	defer broken(nil)
	scheduler, stop, err := s.schedule(b.Stored, broken)
	if err != nil {
		return nil, err
	}
	defer stop()
	a, err := s.begin(ctx, scheduler, b, plan)
	if err != nil {
		return nil, err
	}

	following, stopFollowing := context.WithCancel(ctx)
	var follower sync.WaitGroup
	follower.Go(func() { follow(following, b, show) })
	reason := a.work(ctx, runner, false)
	stopFollowing()
	follower.Wait()

	if _, unfit := errors.AsType[unfitError](reason); unfit {
		return nil, fmt.Errorf("%w\nOnly this process has left it: the cluster's other workers go on", reason)
	}
	if err := a.conclude(ctx, reason); err != nil {
		// The reason came first, and the store's own error is likely the same.
		if artifacts.IsMissing(err) {
			reason = a.gone()
		}
		return nil, reason
	}
	last, err := b.Refresh(context.WithoutCancel(ctx))
	if err == nil {
		show(last)
	}
	return last, err
}

// schedule returns the cluster, or else a server of the batch's own.
func (s *Site) schedule(b *artifacts.Batch, broken func(error)) (_ scheduler, stop func(), err error) {
	if s.Cluster != nil {
		return s.Cluster.scheduler, func() {}, nil
	}
	key := secret.New()
	server, err := embedded.Start(embedded.Options{Folder: runlock.Database(s.Data, b.Manifest.ID), Secret: key, Broken: broken})
	if err != nil {
		return scheduler{}, nil, err
	}
	stopServer := func() { _ = server.Stop() } // Nothing of value is in it.
	var c client.Client
	if err = (runlock.Pages{URL: server.UI, Token: key.Token()}).Leave(s.Data, b.Manifest.ID); err == nil {
		c, err = client.NewLazyClient(clientOptions(server.Address, embedded.Namespace, server.TLS))
	}
	if err != nil {
		stopServer()
		return scheduler{}, nil, err
	}
	about := artifacts.Scheduler{Address: server.Address, Namespace: embedded.Namespace, Embedded: true, Cores: s.Machine.Pool.Size(), UI: server.UI}
	return scheduler{c, about, workflows.Heartbeat}, func() { c.Close(); stopServer() }, nil
}

// begin writes the Started event, which also ends any session before it.
func (s *Site) begin(ctx context.Context, on scheduler, b *results.Batch, plan artifacts.Plan) (attendance, error) {
	start, err := b.Stored.AddEvent(ctx, b.Event, artifacts.Event{Kind: artifacts.Started, Plan: plan, Scheduler: &on.Scheduler})
	if errors.Is(err, artifacts.ErrSuperseded) {
		return attendance{}, fmt.Errorf("batch %q %w", b.Name, ErrRunning)
	} else if err != nil {
		return attendance{}, err
	}
	if b.Event.Value.Kind == artifacts.Started {
		s.retire(ctx, b.Stored.Ticket(b.Event.Number))
	}
	_ = b.Stored.ClearPulses(ctx) // Those of another session are ignored.
	a := attendance{s, on, b.Stored, start}
	if on.Embedded {
		return a, runlock.NoteSession(s.Data, b.Stored.Manifest.ID, string(start.Hash))
	}
	return a, a.ticket().Post(ctx, s.Store)
}

// follow reads the batch again and again, less often the longer that takes.
func follow(ctx context.Context, b *results.Batch, show func(*results.Batch)) {
	for {
		began := time.Now()
		// The activities report a store that fails.
		if now, err := b.Refresh(ctx); err == nil {
			b = now
			show(b)
		}
		if !pause(ctx, min(max(time.Second/2, 20*time.Since(began)), 5*time.Second)) {
			return
		}
	}
}
