package results

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
)

// Curve returns a row for each of a trial's generations or rounds.
func (b *Batch) Curve(ctx context.Context, t Trial) ([]logbook.Row, error) {
	return collect(ctx, b, t, func(h artifacts.Head) artifacts.Ref[[]logbook.Row] { return h.Curve })
}

// Log returns a trial's steps, with every true evaluation.
func (b *Batch) Log(ctx context.Context, t Trial) ([]artifacts.Step, error) {
	return collect(ctx, b, t, func(h artifacts.Head) artifacts.Ref[[]artifacts.Step] { return h.Log })
}

// Heads returns all of a trial's heads, up to the one that was read.
func (b *Batch) Heads(ctx context.Context, t Trial) ([]artifacts.Record[artifacts.Head], error) {
	heads := b.Stored.Heads(t.ID)
	return heads.Between(ctx, heads.Start(), t.Link.Number)
}

// collect joins the lists that each of a trial's heads added.
func collect[T any](ctx context.Context, b *Batch, t Trial, part func(artifacts.Head) artifacts.Ref[[]T]) ([]T, error) {
	heads, err := b.Heads(ctx, t)
	if err != nil {
		return nil, err
	}
	parts, err := artifacts.Gather(ctx, len(heads), func(ctx context.Context, i int) ([]T, error) {
		return part(heads[i].Value).Get(ctx, b.Stored)
	})
	return slices.Concat(parts...), err
}
