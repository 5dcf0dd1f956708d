package dashboard

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/read/report"
	"github.com/evolane/evolane/read/results"
)

const (
	progressEvery = 2 * time.Second
	// mostListedTrials keeps the part of a page that changes every few seconds small.
	mostListedTrials = 300
)

// entry is how a batch is doing.
type entry struct {
	Name string
	// Batch is nil only if there is a problem.
	Batch   *results.Batch
	State   results.State
	Problem error

	pages runlock.Pages
	shell report.Shell
	// seen is when the batch was read. Its time limit counts from began.
	seen, began time.Time
	first       results.Mark
	// learning is read only for a batch's own page.
	learning map[artifacts.TrialID]learning
}

// readingOf returns a batch's entry, or a zero one. It goes by the ID, since a name may have passed to another batch.
func readingOf(stored *artifacts.Batch, known []entry) entry {
	if i := slices.IndexFunc(known, func(e entry) bool { return e.Batch != nil && e.Batch.Stored.Manifest.ID == stored.Manifest.ID }); i >= 0 {
		return known[i]
	}
	return entry{}
}

// reread returns a batch as it stands, and reads little if it is among the known ones.
func (s *server) reread(ctx context.Context, name string, known []entry, read func(context.Context, *artifacts.Batch) (*results.Batch, error)) (entry, error) {
	stored, err := artifacts.Open(ctx, s.store, name)
	if err != nil {
		return entry{}, err
	}
	var b *results.Batch
	earlier := readingOf(stored, known)
	if earlier.Batch != nil {
		b, err = earlier.Batch.Refresh(ctx)
	} else {
		b, err = read(ctx, stored)
	}
	if err != nil {
		return entry{}, err
	}
	e := entry{Name: name, Batch: b, State: b.State(s.Data), pages: b.Pages(s.Data, s.Cluster), shell: s.Shell, seen: s.clock.now()}
	err = e.follow(ctx, earlier)
	return e, err
}

// readList shows a batch that cannot be read as such, so that it does not hide the others.
func (s *server) readList(known []entry) ([]entry, error) {
	names, err := artifacts.Names(s.ctx, s.store)
	if err != nil {
		return nil, err
	}
	entries, err := artifacts.Gather(s.ctx, len(names), func(ctx context.Context, i int) (entry, error) {
		e, problem := s.reread(ctx, names[i], known, results.ReadBegun)
		if problem != nil && !errors.Is(problem, artifacts.ErrNoBatch) {
			e = entry{Name: names[i], Problem: problem}
		} else if problem == nil {
			found, _ := s.inspector.finding(e.Batch)
			e.Problem = found.damage
		}
		return e, ctx.Err()
	})
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.Name == "" })
	slices.SortStableFunc(entries, func(a, b entry) int { return b.created().Compare(a.created()) })
	s.inspector.start(s.ctx, s.clock, entries)
	return entries, err
}

func (e entry) created() time.Time {
	if e.Batch == nil {
		return time.Time{}
	}
	return e.Batch.Stored.Manifest.Created
}
