package results

import (
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
)

// Curve returns a row for each of a trial's generations or rounds.
func (b *Batch) Curve(ctx context.Context, t Trial) ([]logbook.Row, error) {
	return b.CurveAfter(ctx, t, artifacts.Link{})
}

// CurveAfter returns the rows that came after one of the trial's heads, or all for a zero link.
func (b *Batch) CurveAfter(ctx context.Context, t Trial, head artifacts.Link) ([]logbook.Row, error) {
	return collect(ctx, b, t, head, func(h artifacts.Head) artifacts.Ref[[]logbook.Row] { return h.Curve })
}

// Log returns a trial's steps, with every true evaluation.
func (b *Batch) Log(ctx context.Context, t Trial) ([]artifacts.Step, error) {
	return collect(ctx, b, t, artifacts.Link{}, func(h artifacts.Head) artifacts.Ref[[]artifacts.Step] { return h.Log })
}

// Heads returns all of a trial's heads, up to the one that was read.
func (b *Batch) Heads(ctx context.Context, t Trial) ([]artifacts.Record[artifacts.Head], error) {
	return b.headsAfter(ctx, t, artifacts.Link{})
}

func (b *Batch) headsAfter(ctx context.Context, t Trial, head artifacts.Link) ([]artifacts.Record[artifacts.Head], error) {
	heads := b.Stored.Heads(t.ID)
	return heads.Between(ctx, cmp.Or(head, heads.Start()), t.Link.Number)
}

// collect joins the lists that each of a trial's heads added.
func collect[T any](ctx context.Context, b *Batch, t Trial, after artifacts.Link, part func(artifacts.Head) artifacts.Ref[[]T]) ([]T, error) {
	heads, err := b.headsAfter(ctx, t, after)
	if err != nil {
		return nil, err
	}
	parts, err := artifacts.Gather(ctx, len(heads), func(ctx context.Context, i int) ([]T, error) {
		return part(heads[i].Value).Get(ctx, b.Stored)
	})
	return slices.Concat(parts...), err
}
