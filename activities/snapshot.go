package activities

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/artifacts"
)

const (
	// snapshotBytes is the most that snapshots may add to the store for each evaluation, chunks aside.
	snapshotBytes = 3000
	// One that is not small is kept only if it adds at most keptBytes for each second of replay. Any other is a spare.
	smallSnapshot, keptBytes = 500_000, 100_000
	// longestReplay calls for a snapshot of any size.
	longestReplay = 7 * time.Second
	// longestBacklog is the number of heads after which reading them is the cost of a replay.
	longestBacklog = 32
)

// addSnapshot saves the trial's whole state with the segment, once a replay has
// grown slow and enough evaluations share the snapshot's size.
func (s *Session) addSnapshot(p *position, g *segment) error {
	backlog, number := g.head.Backlog, p.link.Number+1
	affordable := func(size int) bool {
		return size <= backlog.Evaluations*snapshotBytes || backlog.Seconds >= cmp.Or(s.pacing.Replay, longestReplay).Seconds()
	}
	wanted := backlog.Seconds >= s.pacing.Snapshot.Seconds() || number-backlog.Base >= longestBacklog
	if !wanted || !affordable(p.snapshotSize) {
		return nil
	}
	snapshot, chunks, err := p.checkpoint.Trial.SnapshotApart()
	if err != nil {
		return err
	}
	if affordable(len(snapshot)) {
		g.snapshot, g.chunks, g.head.Backlog = snapshot, chunks, artifacts.Backlog{Base: number}
		if replay := backlog.Spared + backlog.Seconds; len(snapshot) > max(min(backlog.Evaluations*snapshotBytes, smallSnapshot), int(replay*keptBytes)) {
			g.head.Backlog.Spared = replay
		}
	}
	// The margin is for growth, so that few snapshots are encoded in vain.
	p.snapshotSize = len(snapshot) + len(snapshot)/8
	return nil
}

// putChunks stores those of a segment's snapshot that the last one lacked.
func (s *Session) putChunks(ctx context.Context, p *position, g *segment) (err error) {
	if len(g.chunks) == 0 {
		return nil
	}
	var fresh []strategy.Blob
	held := map[[sha256.Size]byte]bool{}
	for _, chunk := range g.chunks {
		if hash := chunk.Hash(); !held[hash] && !p.checkpoint.Stored[hash] {
			fresh = append(fresh, chunk)
		}
		held[chunk.Hash()] = true
	}
	g.head.Chunks, err = artifacts.Gather(ctx, len(fresh), func(ctx context.Context, i int) (artifacts.Hash, error) {
		return s.batch.PutChunk(ctx, fresh[i].Bytes())
	})
	if artifacts.IsDamage(err) {
		// A key is never overwritten, and the log alone is enough to go on from.
		s.machine.Warn(fmt.Sprintf("%v: going on without a snapshot", err))
		g.snapshot, g.head.Chunks = nil, nil
		return nil
	}
	p.checkpoint.Stored = held
	return err
}
