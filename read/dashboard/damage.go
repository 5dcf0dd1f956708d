package dashboard

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/results"
)

const (
	// inspectionRest is how many times longer than an inspection's CPU time the next one waits.
	inspectionRest = 20
	// A damaged batch is inspected again after repairTime, since a backup may have mended it.
	repairTime = 30 * time.Second
)

// finding is what an inspection came to, and when.
type finding struct {
	damage error
	time   time.Time
}

// inspector finds the damage that a list would miss, as that reads only each trial's last record.
type inspector struct {
	// findings are kept under the hash of a batch's last event.
	findings sync.Map
	busy     atomic.Bool
}

// note records what reading a batch came to. An outage says nothing about the batch.
func (in *inspector) note(b *results.Batch, err error, now time.Time) {
	if err == nil || artifacts.IsDamage(err) {
		in.findings.Store(b.Event.Hash, finding{err, now})
	}
}

func (in *inspector) finding(b *results.Batch) (finding, bool) {
	value, _ := in.findings.Load(b.Event.Hash)
	f, known := value.(finding)
	return f, known
}

// start reads in the background the records, curves and controllers of the batches that have stopped or are damaged.
func (in *inspector) start(ctx context.Context, c clock, entries []entry) {
	pending := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		if e.Batch == nil || e.Batch.Event.Number == 0 {
			return true
		}
		f, known := in.finding(e.Batch)
		if f.damage != nil {
			return c.now().Sub(f.time) < repairTime
		}
		return known || e.State == results.Running
	})
	if len(pending) == 0 || in.busy.Swap(true) {
		return
	}
	go func() {
		defer in.busy.Store(false)
		for _, e := range pending {
			before := c.used()
			in.note(e.Batch, inspect(ctx, e.Batch), c.now())
			select {
			case <-time.After(inspectionRest * (c.used() - before)):
			case <-ctx.Done():
				return
			}
		}
	}()
}

func inspect(ctx context.Context, b *results.Batch) error {
	if b.Digest() != "" {
		if err := b.Stored.CheckHeadsRemain(ctx, b.Event.Value); err != nil {
			return err
		}
	}
	for _, t := range b.Trials {
		_, curve := b.Curve(ctx, t)
		_, controller := b.Controller(ctx, t)
		if err := cmp.Or(curve, controller); err != nil {
			return err
		}
	}
	return nil
}
