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

// inspectionRest is how many times longer than an inspection's CPU time the next one waits.
const inspectionRest = 20

// inspector finds the damage that a list would miss, as that reads only each trial's last record.
type inspector struct {
	// verdicts maps the hash of a batch's last event to its damage, or to nil.
	verdicts sync.Map
	busy     atomic.Bool
}

// note records what reading a batch came to. An outage says nothing about the batch.
func (in *inspector) note(b *results.Batch, err error) {
	if err == nil || artifacts.IsDamage(err) {
		in.verdicts.Store(b.Event.Hash, err)
	}
}

func (in *inspector) damage(b *results.Batch) error {
	verdict, _ := in.verdicts.Load(b.Event.Hash)
	err, _ := verdict.(error)
	return err
}

// start reads, once and in the background, the records, curves and controllers of the batches that have stopped.
func (in *inspector) start(ctx context.Context, c clock, entries []entry) {
	pending := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		if e.Batch == nil || e.State == results.Running || e.Batch.Event.Number == 0 {
			return true
		}
		_, known := in.verdicts.Load(e.Batch.Event.Hash)
		return known
	})
	if len(pending) == 0 || in.busy.Swap(true) {
		return
	}
	go func() {
		defer in.busy.Store(false)
		for _, e := range pending {
			before := c.used()
			in.note(e.Batch, inspect(ctx, e.Batch))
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
