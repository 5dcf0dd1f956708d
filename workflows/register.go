package workflows

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
)

// The activities besides the phases.
const (
	locate   = "Locate"
	evaluate = "Evaluate"
	finish   = "Finish"
	fail     = "Fail"
)

const (
	// HeartbeatInterval is how often a running activity shows that its worker is alive.
	HeartbeatInterval = time.Second
	// heartbeatTimeout leaves room for a machine whose cores are all busy.
	heartbeatTimeout = 8 * time.Second
	// outageAttempts lets a store be away for about five minutes.
	outageAttempts = 60
)

// Registry is a Temporal worker, or a test environment.
type Registry interface {
	RegisterWorkflow(workflow any)
	RegisterActivityWithOptions(activity any, options activity.RegisterOptions)
}

// Host runs a session's activities under Temporal.
type Host struct {
	// Trouble, if set, hears of each error, and whether it ends the batch.
	Trouble func(err error, fatal bool)
	// Name, if set, goes before each error, so that a cluster's broken machine can be found.
	Name string
	// Lifetime, if set, is all that stops an activity. Temporal would stop it for one
	// missed heartbeat, and so throw away an episode that may have taken hours.
	Lifetime context.Context
	running  sync.RWMutex
}

// Register adds the workflows and a session's activities to a worker.
func (h *Host) Register(r Registry, s *activities.Session) {
	r.RegisterWorkflow(Batch)
	r.RegisterWorkflow(Trial)
	for _, name := range phaseActivities {
		register(h, r, name, s.Advance)
	}
	register(h, r, locate, s.Locate)
	register(h, r, finish, func(ctx context.Context, _ any) (artifacts.Hash, error) { return s.Finish(ctx) })
	register(h, r, evaluate, func(ctx context.Context, share activities.Share) (float64, error) {
		return s.Evaluate(ctx, share, activity.GetInfo(ctx).Attempt > 1)
	})
	register(h, r, fail, func(ctx context.Context, reason string) (any, error) { return nil, s.Fail(ctx, reason) })
}

// Wait returns once no activity is running. A stopped worker does not wait for
// the cancelled ones, which may still be storing their last steps.
func (h *Host) Wait() {
	h.running.Lock()
	defer h.running.Unlock()
}

func register[In, Out any](h *Host, r Registry, name string, do func(context.Context, In) (Out, error)) {
	r.RegisterActivityWithOptions(func(ctx context.Context, in In) (out Out, err error) {
		h.running.RLock()
		defer h.running.RUnlock()
		if h.Lifetime != nil {
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(context.WithoutCancel(ctx))
			defer cancel()
			defer context.AfterFunc(h.Lifetime, cancel)()
		}
		beating, stop := context.WithCancel(ctx)
		defer stop()
		go beat(beating)
		defer func() {
			// Temporal would retry a panic for ever.
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
			err = h.classify(ctx, err)
		}()
		return do(ctx, in)
	}, activity.RegisterOptions{Name: name})
}

func beat(ctx context.Context) {
	ticks := time.NewTicker(HeartbeatInterval)
	defer ticks.Stop()
	for {
		select {
		case <-ticks.C:
			activity.RecordHeartbeat(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// classify lets Temporal retry a lost worker and a store's outage. Any other
// error would only happen again, so it ends the batch at once.
func (h *Host) classify(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return temporal.NewApplicationError("the worker stopped", "Interrupted")
	}
	fatal := !errors.Is(err, store.ErrUnavailable) || activity.GetInfo(ctx).Attempt >= outageAttempts
	if h.Trouble != nil {
		h.Trouble(err, fatal)
	}
	if h.Name != "" {
		err = fmt.Errorf("on %s: %w", h.Name, err)
	}
	return temporal.NewApplicationErrorWithOptions(err.Error(), "", temporal.ApplicationErrorOptions{NonRetryable: fatal})
}
