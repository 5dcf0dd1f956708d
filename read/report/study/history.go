package study

import (
	"context"
	"slices"
	"sort"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/read/results"
)

// Trial is a trial with its history.
type Trial struct {
	results.Trial
	Batch *results.Batch
	history
	// Curve has the rows with a champion. It ends exactly at the cut, if the trial got there.
	Curve []logbook.Row
	// Best is y_max at the cut, or nil if there was no champion by then.
	Best *float64
	// AtCut has the final and the held-out test at the cut. It is zero for a trial that did not end there.
	AtCut results.Trial
	cut   int
}

func (t *Trial) read(ctx context.Context, u Unit) (err error) {
	if err = t.catchUp(ctx); err == nil {
		t.Curve, err = t.within(ctx, u, t.cut)
	}
	if len(t.Curve) > 0 {
		t.Best = &t.Curve[len(t.Curve)-1].Best
	}
	return err
}

// history is what a trial's heads say, up to one of them.
type history struct {
	at       artifacts.Link
	Rows     []logbook.Row
	Builds   []provenance.Build
	segments []segment
}

// segment says where to find a head's evaluations, which are too many to read them all.
type segment struct {
	evaluations int
	// judged says that a surrogate was held against some of them.
	judged bool
	log    artifacts.Ref[[]artifacts.Step]
}

// catchUp reads the heads that the history lacks.
func (t *Trial) catchUp(ctx context.Context) error {
	stored := t.Batch.Stored
	sequence := stored.Heads(t.ID)
	if t.at.Number == 0 || t.at.Number > t.Link.Number {
		t.history = history{at: sequence.Start()}
	}
	heads, err := sequence.Between(ctx, t.at, t.Link.Number)
	if err != nil {
		return err
	}
	curves, err := artifacts.Gather(ctx, len(heads), func(ctx context.Context, i int) ([]logbook.Row, error) {
		rows, err := heads[i].Value.Curve.Get(ctx, stored)
		for i := range rows {
			rows[i].Digest = "" // They would be a third of the memory.
		}
		return rows, err
	})
	if err != nil || len(heads) == 0 {
		return err
	}
	// An earlier study shares these lists.
	t.Rows, t.Builds, t.segments = slices.Concat(t.Rows, slices.Concat(curves...)), slices.Clip(t.Builds), slices.Clip(t.segments)
	for i, record := range heads {
		head := record.Value
		judged := slices.ContainsFunc(curves[i], func(r logbook.Row) bool { return r.RankCorrelation != nil })
		t.at = record.Link
		t.segments = append(t.segments, segment{head.Progress.Evaluations, judged, head.Log})
		if !slices.Contains(t.Builds, head.Origin.Build) {
			t.Builds = append(t.Builds, head.Origin.Build)
		}
	}
	return nil
}

// within returns the rows with a champion within a budget. A generation that
// crosses the budget counts only with its evaluations up to there.
func (t *Trial) within(ctx context.Context, u Unit, budget int) ([]logbook.Row, error) {
	all, err := t.rowsToTheEnd(ctx)
	if err != nil {
		return nil, err
	}
	first := sort.Search(len(all), func(i int) bool { return all[i].Champion != 0 })
	end := sort.Search(len(all), func(i int) bool { return u.Of(all[i].Progress) >= budget })
	switch {
	case first > end:
		return nil, nil
	case end == len(all) || u.Of(all[end].Progress) == budget:
		return all[first:min(end+1, len(all))], nil
	}
	rows, last := all[first:end:end], all[end]
	var before logbook.Row
	if end > 0 {
		before = all[end-1]
	}
	if u == Steps {
		last.Steps = budget
		last.Evaluations, err = t.endedWithin(ctx, before, last)
	} else {
		last.Evaluations = budget
	}
	if err == nil && last.Champion > before.Evaluations {
		last.Champion, last.Best, err = t.championWithin(ctx, before, last)
	}
	if err != nil || last.Champion == 0 {
		return rows, err
	}
	return append(rows, last), nil
}

// rowsToTheEnd adds a row for a last generation that the trial's own budget cut short.
func (t *Trial) rowsToTheEnd(ctx context.Context) (_ []logbook.Row, err error) {
	if len(t.Rows) == 0 || !t.Done || t.Rows[len(t.Rows)-1].Evaluations >= t.Head.Progress.Evaluations {
		return t.Rows, nil
	}
	before := t.Rows[len(t.Rows)-1]
	last := before
	last.Evaluations, last.Steps, last.RankCorrelation = t.Head.Progress.Evaluations, t.Head.Progress.Steps, nil
	last.Champion, last.Best, err = t.championWithin(ctx, before, last)
	return append(slices.Clip(t.Rows), last), err
}

// endedWithin returns the last evaluation of a row that had ended by the steps of partway.
func (t *Trial) endedWithin(ctx context.Context, before, partway logbook.Row) (int, error) {
	entries, err := t.entries(ctx, before.Evaluations, partway.Evaluations)
	number, steps := before.Evaluations, before.Steps
	for _, entry := range entries {
		if steps += entry.Steps; steps <= partway.Steps {
			number = entry.Number
		}
	}
	return number, err
}

// championWithin returns the champion as it stood partway through a row that crowned one.
func (t *Trial) championWithin(ctx context.Context, before, partway logbook.Row) (number int, best float64, err error) {
	leader := evolve.Score{Count: 1, Failures: 1, Fitness: evolve.FailedFitness}
	if before.Champion != 0 && before.Stage == partway.Stage {
		number, leader = before.Champion, before.BestScore()
	}
	// An exam ends its row, and where there are exams no single episode makes a champion.
	if champion, err := t.Batch.Champion(ctx, t.Trial); err != nil || champion == nil || champion.Exam > 0 {
		return number, leader.Fitness, err
	}
	entries, err := t.entries(ctx, before.Evaluations, partway.Evaluations)
	for _, entry := range entries {
		score := evolve.Member{Fitness: entry.Fitness, Safety: entry.Safety}.Score()
		if entry.Number > t.Head.Spent[logbook.Measurement] && !entry.Failure() && score.Compare(leader) > 0 {
			number, leader = entry.Number, score
		}
	}
	return number, leader.Fitness, err
}

// entries returns the evaluations after one number, up to another.
func (t *Trial) entries(ctx context.Context, after, last int) ([]artifacts.Entry, error) {
	var entries []artifacts.Entry
	for _, s := range t.segments {
		if s.evaluations <= after {
			continue
		}
		steps, err := s.log.Get(ctx, t.Batch.Stored)
		if err != nil {
			return nil, err
		}
		for _, step := range steps {
			entries = append(entries, step.Entries...)
		}
		if s.evaluations >= last {
			break
		}
	}
	return slices.DeleteFunc(entries, func(e artifacts.Entry) bool { return e.Number <= after || e.Number > last }), nil
}

// Predictions returns an even sample of at most n of a group's evaluations whose fitness was predicted.
func (g *Group) Predictions(ctx context.Context, n int) ([]artifacts.Entry, error) {
	const mostReads = 60
	type source struct {
		batch *artifacts.Batch
		log   artifacts.Ref[[]artifacts.Step]
	}
	var sources []source
	for _, t := range g.Trials {
		for _, s := range t.segments {
			if s.judged {
				sources = append(sources, source{t.Batch.Stored, s.log})
			}
		}
	}
	sources = Spread(sources, mostReads)
	parts, err := artifacts.Gather(ctx, len(sources), func(ctx context.Context, i int) ([]artifacts.Entry, error) {
		steps, err := sources[i].log.Get(ctx, sources[i].batch)
		var entries []artifacts.Entry
		for _, step := range steps {
			entries = append(entries, step.Entries...)
		}
		return slices.DeleteFunc(entries, func(e artifacts.Entry) bool { return e.Failure() || e.Predicted == 0 }), err
	})
	return Spread(slices.Concat(parts...), n), err
}

// Spread returns at most n of the items, evenly spaced.
func Spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	chosen := make([]T, n)
	for i := range chosen {
		chosen[i] = items[(2*i+1)*len(items)/(2*n)]
	}
	return chosen
}
