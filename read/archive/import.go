package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/read/audit"
)

// Archive is a zip file whose batch has passed an audit without replay.
type Archive struct {
	batch  *artifacts.Batch
	report *audit.Report
}

// Open checks all of an archive, and writes nothing.
func Open(ctx context.Context, r io.ReaderAt, size int64) (*Archive, error) {
	packed, err := openZip(r, size)
	if err != nil {
		return nil, err
	}
	names, err := artifacts.Names(ctx, packed)
	if err != nil {
		return nil, err
	} else if len(names) != 1 {
		return nil, fmt.Errorf("it holds %d batches in %snames/, not one", len(names), storeFolder)
	}
	b, err := artifacts.Open(ctx, packed, names[0])
	if err != nil {
		return nil, err
	}
	report, err := audit.Verify(ctx, b)
	if err != nil {
		return nil, err
	}
	if err := report.Err(); err != nil {
		return nil, err
	}
	// Without this, a finished batch that lost its last records would pass for an unfinished one.
	if stated := statedDigest(packed.metadata); stated != "" && stated != report.Digest {
		events, err := b.Events().Len(ctx)
		return nil, cmp.Or(err, fmt.Errorf("%s %s: the store does not end with the digest %.64s that %s states", b.Events().Key(events+1), artifacts.Missing, stated, metadataFile))
	}
	return &Archive{b, report}, nil
}

// Name returns the name that the batch was archived under.
func (a *Archive) Name() string { return a.batch.Manifest.Name }

// Import copies the batch into a store under a name and a new ID, so that it
// shares nothing with another copy. A failure leaves nothing.
func (a *Archive) Import(ctx context.Context, s store.Store, name string) (*artifacts.Batch, error) {
	last, err := a.batch.LastEvent(ctx)
	if err != nil {
		return nil, err
	}
	manifest := a.batch.Manifest
	manifest.Name, manifest.ID, manifest.Imported = name, artifacts.NewID(), last.Number+1
	b, err := artifacts.Attach(s, manifest)
	if err != nil {
		return nil, err
	}
	keys := a.report.Keys()
	err = artifacts.Each(ctx, len(keys), func(ctx context.Context, i int) error {
		data, err := a.batch.Store.Get(ctx, keys[i])
		if err != nil {
			return err
		}
		return s.Create(ctx, b.Folder()+strings.TrimPrefix(keys[i], a.batch.Folder()), data)
	})
	if err == nil {
		_, err = b.AddEvent(ctx, last, artifacts.Event{Kind: artifacts.Imported, Digest: last.Value.Digest, Heads: last.Value.Heads})
	}
	if err == nil {
		err = b.ReadNote(ctx)
	}
	// The name comes last, so nobody sees half a batch.
	if err == nil {
		err = b.Publish(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, discard(context.WithoutCancel(ctx), b))
	}
	return b, nil
}

// discard takes the name too if it is the batch's: a write may succeed though its answer is lost.
func discard(ctx context.Context, b *artifacts.Batch) error {
	if named, err := artifacts.Open(ctx, b.Store, b.Manifest.Name); err == nil && named.Manifest.ID == b.Manifest.ID {
		return b.Delete(ctx)
	}
	return b.Store.Delete(ctx, b.Folder())
}
