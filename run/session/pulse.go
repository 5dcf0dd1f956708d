package session

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/results"
)

// signOfLife is longer than a working process takes from one pulse to the next.
const signOfLife = artifacts.PulseInterval * 3 / 2

// startPulse shows other machines that the session is being worked on, until stop is called.
// It calls end if the batch is gone from the store, since no event can then end the session.
func (a attendance) startPulse(ctx context.Context, end func(error)) (stop func()) {
	// A write under way may finish after the stop, so that it can be removed.
	writing, abandon := context.WithCancel(context.WithoutCancel(ctx))
	beating, stopBeating := context.WithCancel(writing)
	var done sync.WaitGroup
	done.Go(func() {
		// A failed write only makes the batch look idle, and the activities report a store that fails.
		pulse := a.batch.NewPulse()
		for alive := true; alive; alive = pause(beating, artifacts.PulseInterval) {
			if _, err := a.batch.Events().Get(beating, a.start.Number); artifacts.IsMissing(err) {
				end(a.gone())
				break
			}
			if !results.LockSpeaksForAll(a.batch.Store, a.scheduler.Embedded) {
				_ = pulse.Beat(writing, a.start.Number)
			}
		}
		_ = pulse.Stop(writing)
	})
	return func() {
		defer abandon()
		defer time.AfterFunc(3*time.Second, abandon).Stop()
		stopBeating()
		done.Wait()
	}
}

func (a attendance) gone() error {
	return fmt.Errorf("it is no longer in %s. If it was moved, resume it at its new place", a.batch.Store)
}

// isAttended says whether a worker answers for a batch, or any process renews its pulse.
// Taking over from a silent one is safe: it sees the new session and stops.
func (s *Site) isAttended(ctx context.Context, b *results.Batch) bool {
	until := time.Now().Add(signOfLife)
	if s.Cluster != nil {
		if served, _ := s.Cluster.HasWorker(ctx, b.Stored.Ticket(b.Event.Number), signOfLife/3); served {
			return true
		}
	}
	// A new pulse is proof whatever the other machine's clock says.
	for !b.Pulse.IsZero() && time.Now().Before(until) && pause(ctx, time.Second/2) {
		if pulse, err := b.Stored.LastPulse(ctx, b.Event.Number); err == nil && pulse.After(b.Pulse) {
			return true
		}
	}
	return false
}
