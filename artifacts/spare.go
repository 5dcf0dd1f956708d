package artifacts

import (
	"context"
	"fmt"
)

// A spare snapshot is too large to keep, and goes once a later head has a snapshot of either kind.
// It only saves a replay, so neither an audit nor an archive needs it.

func (b *Batch) spares(id TrialID, head int) string {
	return fmt.Sprintf("%sspares/%s/%06d/", b.Folder(), id, head)
}

// PutSpare stores one for a trial's nth head.
func (b *Batch) PutSpare(ctx context.Context, id TrialID, head int, snapshot []byte) (Ref[[]byte], error) {
	return putObject(ctx, b.Store, b.spares(id, head), snapshot)
}

// DropSpare removes that of a trial's nth head.
func (b *Batch) DropSpare(ctx context.Context, id TrialID, head int) error {
	return b.Store.Delete(ctx, b.spares(id, head))
}

// Snapshot returns a head's snapshot of either kind with its key, or nil if it has none any more.
func (b *Batch) Snapshot(ctx context.Context, id TrialID, head Record[Head]) (snapshot []byte, key string, err error) {
	h, folder := head.Value, b.spares(id, head.Number)
	if h.Spare == "" {
		snapshot, err = h.Snapshot.Get(ctx, b)
		return snapshot, h.Snapshot.Key(b), err
	}
	if snapshot, err = getObject(ctx, b.Store, folder, h.Spare); IsMissing(err) {
		return nil, "", nil
	}
	return snapshot, folder + string(h.Spare), err
}
