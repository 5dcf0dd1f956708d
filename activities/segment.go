package activities

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment/provenance"
)

// segment gathers the steps since a trial's newest head, and the head that will record them.
type segment struct {
	head      artifacts.Head
	began     time.Time
	log       []artifacts.Step
	curve     []logbook.Row
	champions []logbook.Champion
	snapshot  []byte
	// chunks are the snapshot's.
	chunks []strategy.Blob
	// journaled says that its evaluations are stored as each ends.
	journaled bool
}

func (s *Session) newSegment(p *position) *segment {
	old := p.head
	head := artifacts.Head{
		Progress: old.Progress, Phase: old.Phase, Steps: old.Steps, AtRow: old.AtRow, Spent: map[strategy.Phase]int{},
		LastChampions: old.LastChampions, Backlog: old.Backlog, Seconds: old.Seconds, Pace: old.Pace,
		Usage: s.batch.Position(p.id, old).Usage, EarlierEndings: old.EarlierEndings,
	}
	if old.Final != nil || old.HeldOut != nil {
		head.EarlierEndings = append(slices.Clone(old.EarlierEndings), p.link.Number)
	}
	maps.Copy(head.Spent, old.Spent)
	return &segment{head: head, began: time.Now()}
}

// add notes a step that t has just taken, and how long replaying it would take.
func (g *segment) add(t *trial.Trial, step logbook.Step, logged artifacts.Step, replay time.Duration) {
	h, spent := &g.head, t.Progress().Evaluations-g.head.Progress.Evaluations
	h.Progress, h.Phase, h.AtRow = t.Progress(), t.Phase(), step.Row != nil
	h.Steps++
	h.Spent[step.Phase] += spent
	h.Backlog.Evaluations += spent
	h.Backlog.Seconds += replay.Seconds()
	g.log = append(g.log, logged)
	if step.Row != nil {
		g.curve = append(g.curve, *step.Row)
	}
	if step.Champion != nil {
		g.champions = append(g.champions, *step.Champion)
	}
}

// commit stores a segment's objects and then its head, and starts the next segment.
func (s *Session) commit(ctx context.Context, p *position, g *segment) (*segment, error) {
	h := &g.head
	if len(g.log) == 0 && h.Final == nil && h.HeldOut == nil {
		return g, nil
	}
	if err := s.putChunks(ctx, p, g); err != nil {
		return nil, err
	}
	var writes errgroup.Group
	putAny(ctx, &writes, s.batch, g.log, &h.Log)
	putAny(ctx, &writes, s.batch, g.curve, &h.Curve)
	putAny(ctx, &writes, s.batch, g.champions, &h.Champions)
	if g.snapshot != nil && h.Backlog.Spared > 0 {
		writes.Go(func() (err error) {
			h.Spare, err = s.batch.PutSpare(ctx, p.id, p.link.Number+1, g.snapshot)
			return err
		})
	} else {
		putAny(ctx, &writes, s.batch, g.snapshot, &h.Snapshot)
	}
	if err := writes.Wait(); err != nil {
		return nil, err
	}
	if h.Champions != "" {
		h.LastChampions = h.Champions
	}
	h.Session, h.Origin, h.Time = s.number, provenance.Here(), time.Now().UTC()
	h.Seconds += time.Since(g.began).Seconds()
	h.Usage.Checks += s.runner.TakeRepeated()
	record, err := s.batch.Heads(p.id).Append(ctx, p.link, *h)
	if errors.Is(err, store.ErrExists) {
		return nil, errOvertaken
	} else if err != nil {
		return nil, err
	}

	meter := &s.machine.Meter
	meter.Heads.Add(1)
	meter.Evaluations.Add(int64(h.Progress.Evaluations - p.head.Progress.Evaluations))
	meter.Steps.Add(int64(h.Progress.Steps - p.head.Progress.Steps))
	if g.journaled {
		s.clear(ctx, s.batch.Journal(p.id, p.link.Number))
	}
	if old := p.head.Backlog; old.Spared > 0 && old.Base != h.Backlog.Base {
		_ = s.batch.DropSpare(ctx, p.id, old.Base) // One that is left does no harm.
	}
	if p.checkpoint != nil && p.checkpoint.At == p.link {
		p.checkpoint.At = record.Link
	}
	p.link, p.head = record.Link, *h
	return s.newSegment(p), nil
}

// putAny starts to store a list, unless it is empty.
func putAny[T any](ctx context.Context, writes *errgroup.Group, b *artifacts.Batch, list []T, ref *artifacts.Ref[[]T]) {
	if len(list) > 0 {
		writes.Go(func() (err error) {
			*ref, err = artifacts.Put(ctx, b, list)
			return err
		})
	}
}
