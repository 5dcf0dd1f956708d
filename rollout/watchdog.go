package rollout

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// watchdog cancels its context when one call takes too long. A deadline for
// each call would cost more than a step of the built-in tasks does.
type watchdog struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	// fed is set by each call, and cleared by each look at it.
	fed atomic.Bool
}

// looks is how often the watchdog looks within the limit. Counting looks, not
// time, forgives a process that was suspended.
const looks = 8

func newWatchdog(ctx context.Context, limit time.Duration) *watchdog {
	w := &watchdog{}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	if limit > 0 {
		timer := time.AfterFunc(limit/looks, func() { w.watch(limit) })
		context.AfterFunc(w.ctx, func() { timer.Stop() })
	}
	return w
}

func (w *watchdog) watch(limit time.Duration) {
	for idle := 0; idle < looks; idle++ {
		if w.fed.Swap(false) {
			idle = 0
		}
		select {
		case <-w.ctx.Done():
			return
		case <-time.After(limit / looks):
		}
	}
	w.cancel(fmt.Errorf("no answer within %v (simulator.timeout)", limit))
}

// call returns the context for the next call to the simulator.
func (w *watchdog) call() context.Context {
	if !w.fed.Load() {
		w.fed.Store(true)
	}
	return w.ctx
}

// stop ends the watch. If err came of the cancellation, the result names the cause of that.
func (w *watchdog) stop(err error) error {
	defer w.cancel(nil)
	if cause := context.Cause(w.ctx); err != nil && cause != nil && !errors.Is(err, cause) {
		return cause
	}
	return err
}
