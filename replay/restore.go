// Package replay restores a stored trial as it stood at one of its heads.
package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/cores"
)

// Checkpoint is a trial in memory, as it stood at one of its heads.
type Checkpoint struct {
	Trial *trial.Trial
	At    artifacts.Link
	// Stored has the chunks of the newest snapshot that the trial was restored from or saved in.
	Stored map[[sha256.Size]byte]bool
}

// Restorer rebuilds trials from a snapshot and the log that follows it.
type Restorer struct {
	Batch *artifacts.Batch
	Pool  *cores.Pool
	// Simulate answers the requests of steps that are marked Resimulate.
	Simulate func(context.Context, []evolve.Request) ([]evolve.Result, error)
	// Skipped is told of a damaged snapshot, before an earlier one is tried.
	Skipped func(error)
}

// Restore returns the trial as it stood at its nth head. An earlier checkpoint of
// it, which may be nil, is used up if that saves work.
func (r Restorer) Restore(ctx context.Context, id artifacts.TrialID, number int, earlier *Checkpoint) (*Checkpoint, error) {
	c, err := r.base(ctx, id, number, earlier)
	if err != nil {
		return nil, err
	}
	heads, err := r.Batch.Heads(id).Between(ctx, c.At, number)
	if err != nil {
		return nil, err
	}
	logs, err := artifacts.Gather(ctx, len(heads), func(ctx context.Context, i int) ([]artifacts.Step, error) {
		return heads[i].Value.Log.Get(ctx, r.Batch)
	})
	if err != nil {
		return nil, err
	}
	for i, head := range heads {
		for _, step := range logs[i] {
			if err := r.Replay(ctx, c.Trial, step); err != nil {
				return nil, fmt.Errorf("replaying %s: %w", head.Value.Log.Key(r.Batch), err)
			}
		}
		if c.Trial.Progress() != head.Value.Progress {
			return nil, &artifacts.DamageError{Key: r.Batch.Heads(id).Key(head.Number), Problem: "is not where its log leads"}
		}
		c.At = head.Link
	}
	return c, nil
}

// RestoreRow returns a trial as it stood at a row of its curve, which its heads hold.
func (r Restorer) RestoreRow(ctx context.Context, id artifacts.TrialID, heads []artifacts.Record[artifacts.Head], row logbook.Progress) (*trial.Trial, error) {
	if i := slices.IndexFunc(heads, func(h artifacts.Record[artifacts.Head]) bool { return h.Value.Progress.Evaluations >= row.Evaluations }); i >= 0 {
		c, err := r.Restore(ctx, id, heads[i].Number-1, nil)
		if err != nil {
			return nil, err
		}
		steps, err := heads[i].Value.Log.Get(ctx, r.Batch)
		for ; err == nil && len(steps) > 0 && c.Trial.Progress() != row; steps = steps[1:] {
			err = r.Replay(ctx, c.Trial, steps[0])
		}
		if err != nil || c.Trial.Progress() == row {
			return c.Trial, err
		}
	}
	return nil, &artifacts.DamageError{Key: r.Batch.Folder(), Problem: "has a curve that its log does not lead to"}
}

// Replay takes a step with its logged results.
func (r Restorer) Replay(ctx context.Context, t *trial.Trial, step artifacts.Step) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	requests, results := t.Plan(), artifacts.Results(step.Entries)
	if len(requests) < len(results) {
		return fmt.Errorf("a step logged %d evaluations where the trial asks for %d", len(results), len(requests))
	}
	if step.Resimulate {
		if results, err = r.Simulate(ctx, requests[:len(results)]); err != nil {
			return err
		}
	}
	_, err = t.ApplyContext(ctx, results)
	return err
}

// base returns the newest state that needs no replay, at or before the nth head.
func (r Restorer) base(ctx context.Context, id artifacts.TrialID, number int, earlier *Checkpoint) (*Checkpoint, error) {
	heads, config := r.Batch.Heads(id), r.Batch.Experiment.Config(id.Variant, id.Number)
	if earlier != nil && earlier.At.Number > number {
		earlier = nil
	}
	for number > 0 && (earlier == nil || number > earlier.At.Number) {
		head, err := heads.Get(ctx, number)
		if err != nil {
			return nil, err
		}
		if head.Value.Snapshot == "" && head.Value.Spare == "" {
			number = min(number-1, head.Value.Backlog.Base)
			continue
		}
		switch c, err := r.fromSnapshot(ctx, id, config, head); {
		case errors.Is(err, errUnreadable):
			r.Skipped(err)
		case !errors.Is(err, trial.ErrOtherSnapshot) && !errors.Is(err, errDropped):
			return c, err
		}
		number--
	}
	if earlier != nil {
		return earlier, nil
	}
	t, err := trial.New(config, r.Pool)
	return &Checkpoint{Trial: t, At: heads.Start()}, err
}

var (
	errUnreadable = errors.New("a snapshot is damaged")
	errDropped    = errors.New("a spare snapshot is gone")
)

func (r Restorer) fromSnapshot(ctx context.Context, id artifacts.TrialID, config trial.Config, head artifacts.Record[artifacts.Head]) (*Checkpoint, error) {
	c := &Checkpoint{At: head.Link, Stored: map[[sha256.Size]byte]bool{}}
	snapshot, key, unread := r.Batch.Snapshot(ctx, id, head)
	var err error
	if unread == nil && snapshot == nil {
		return nil, errDropped
	} else if unread == nil {
		c.Trial, err = trial.RestoreApart(config, r.Pool, snapshot, func(hash [sha256.Size]byte) (data []byte, _ error) {
			c.Stored[hash] = true
			data, unread = r.Batch.Chunk(ctx, artifacts.Hash(hex.EncodeToString(hash[:])))
			return data, unread
		})
	}
	switch {
	case artifacts.IsDamage(unread):
		return nil, fmt.Errorf("%w: %w", errUnreadable, unread)
	case unread != nil || errors.Is(err, trial.ErrOtherSnapshot):
		return nil, cmp.Or(unread, err)
	case err != nil || c.Trial.Progress() != head.Value.Progress:
		return nil, errors.Join(&artifacts.DamageError{Key: key, Problem: "is not its head's snapshot"}, err)
	}
	return c, nil
}
