package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/replay/monitor"
)

// retryInterval is how long a worker leaves alone a batch that it could not serve.
const retryInterval = time.Minute

// Worker serves every session whose ticket is in the store.
type Worker struct {
	Site *Site
	// Log gets a line for each batch that the worker takes up or leaves.
	Log func(string)

	serving atomic.Int64
	// storeError is that of the last look for tickets.
	storeError atomic.Pointer[error]
}

// health returns why the worker cannot work, or nil.
func (w *Worker) health(ctx context.Context) error {
	if err := w.storeError.Load(); err != nil && *err != nil {
		return *err
	}
	_, err := w.Site.Cluster.client.CheckHealth(ctx, &client.CheckHealthRequest{})
	return err
}

// Serve works until the context ends, and then lets the steps under way finish.
func (w *Worker) Serve(ctx context.Context) {
	var all sync.WaitGroup
	defer all.Wait()
	taken := map[artifacts.Ticket]context.CancelFunc{}
	for ctx.Err() == nil {
		tickets, err := artifacts.Tickets(ctx, w.Site.Store)
		if before := w.storeError.Swap(&err); err != nil && ctx.Err() == nil && (before == nil || *before == nil) {
			w.Site.Machine.Warn(fmt.Sprintf("looking for batches: %v: trying again", err))
		}
		for ticket, leave := range taken {
			if err == nil && !slices.Contains(tickets, ticket) {
				leave()
				delete(taken, ticket)
			}
		}
		for _, ticket := range tickets {
			if taken[ticket] == nil {
				posted, leave := context.WithCancel(ctx)
				taken[ticket] = leave
				all.Go(func() { w.keepServing(posted, ticket) })
			}
		}
		pause(ctx, watchInterval)
	}
}

func (w *Worker) keepServing(ctx context.Context, ticket artifacts.Ticket) {
	for wait := watchInterval; ; wait = min(4*wait, retryInterval) {
		err := w.serve(ctx, ticket)
		if err == nil || ctx.Err() != nil {
			return
		}
		w.Site.Machine.Warn(fmt.Sprintf("cannot serve batch %q: %v", ticket.Name, err))
		if !pause(ctx, wait) {
			return
		}
	}
}

func (w *Worker) serve(ctx context.Context, ticket artifacts.Ticket) error {
	s := w.Site
	b, err := artifacts.Open(ctx, s.Store, ticket.Name)
	if errors.Is(err, artifacts.ErrNoBatch) || err == nil && b.Manifest.ID != ticket.ID {
		s.retire(ctx, ticket)
		return nil
	} else if err != nil {
		return err
	}
	start, err := b.LastEvent(ctx)
	if err != nil {
		return err
	}
	if start.Number != ticket.Session || start.Value.Scheduler == nil {
		s.retire(ctx, ticket)
		return nil
	}
	if namespace := start.Value.Scheduler.Namespace; namespace != s.Cluster.Namespace {
		return fmt.Errorf("it runs in namespace %q, and this worker in %q", namespace, s.Cluster.Namespace)
	}
	runner, err := monitor.OpenToAdvance(ctx, b, s.Machine.Access, s.Machine.Pool, s.Machine.Warn)
	if err != nil {
		return err
	}
	defer func() {
		_ = runner.Close() // Its results are in.
		if retried := runner.Retried(); retried.Count > 0 {
			s.Machine.Warn(fmt.Sprintf("batch %q: %v", ticket.Name, retried))
		}
	}()

	w.Log(fmt.Sprintf("serving batch %q", ticket.Name))
	w.serving.Add(1)
	defer w.serving.Add(-1)
	defer w.Log(fmt.Sprintf("leaving batch %q", ticket.Name))
	a := attendance{s, s.Cluster.scheduler, b, start}
	reason := a.work(ctx, runner, true)
	// What went wrong with this worker alone must not end the batch for the others.
	if _, failed := errors.AsType[workflowError](reason); failed || errors.Is(reason, errEnded) {
		return a.conclude(ctx, reason)
	}
	return reason
}
