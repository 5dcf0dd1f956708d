package dashboard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/report"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

const (
	figuresEvery = 10 * time.Second
	// mostViews bounds the memory that histories take.
	mostViews = 8
)

var errTooMany = fmt.Errorf("a page compares at most %d batches", mostCompared)

// view is what is kept for the page of some batches.
type view struct {
	names    string
	progress paced[[]entry]
	figures  paced[figures]
}

// figures is a report, with what it was made from.
type figures struct {
	Report *report.Report
	Time   time.Time
	// Version changes with any record, and milestone when a batch starts or stops.
	Version, milestone artifacts.Hash
	study              *study.Study
}

// page is a view at one moment.
type page struct {
	Entries []entry
	Figures figures
	// Behind says that the batches have gone on since the figures were drawn.
	Behind bool
}

// Title is that of the browser's tab, which has room for little, so the states come first.
func (p page) Title() string {
	var states []string
	for _, e := range p.Entries {
		if e.State == results.Running {
			states = append(states, fmt.Sprintf("%d%%", e.Percent()))
		} else {
			states = append(states, string(e.State))
		}
	}
	return strings.Join(slices.Compact(states), ", ") + " · " + p.Figures.Report.Title + " · evolane"
}

func (s *server) view(names string) *view {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := &view{names: names}
	if i := slices.IndexFunc(s.views, func(v *view) bool { return v.names == names }); i >= 0 {
		v = s.views[i]
		s.views = slices.Delete(s.views, i, i+1)
	} else if len(s.views) == mostViews {
		s.views = slices.Delete(s.views, 0, 1)
	}
	s.views = append(s.views, v)
	return v
}

func (s *server) read(joined string) (page, error) {
	var names []string
	for name := range strings.SplitSeq(joined, separator) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(names) > mostCompared {
			return page{}, errTooMany
		}
	}
	v := s.view(joined)
	entries, err := v.progress.get(s.clock, progressEvery, nil, func(known []entry) ([]entry, error) {
		return artifacts.Gather(s.ctx, len(names), func(ctx context.Context, i int) (entry, error) {
			e, err := s.reread(ctx, names[i], known, results.Read)
			if err == nil {
				err = e.readLearning(ctx, readingOf(e.Batch.Stored, known))
			}
			return e, err
		})
	})
	if err != nil {
		return page{}, err
	}
	version, milestone := versions(entries)
	urgent := func(old figures) bool { return old.milestone != milestone }
	drawn, err := v.figures.get(s.clock, figuresEvery, urgent, func(old figures) (figures, error) {
		if old.Version == version {
			return old, nil
		}
		now := figures{Time: s.clock.now(), Version: version, milestone: milestone}
		err := now.draw(s.ctx, entries, old.study, report.Options{Live: true, Data: s.Data, Shell: s.Shell})
		if len(entries) == 1 && err != nil {
			s.inspector.note(entries[0].Batch, err, now.Time)
		}
		return now, err
	})
	return page{entries, drawn, drawn.Version != version}, err
}

func (f *figures) draw(ctx context.Context, entries []entry, earlier *study.Study, options report.Options) (err error) {
	var batches []*results.Batch
	for _, e := range entries {
		batches = append(batches, e.Batch)
	}
	if f.study, err = study.Load(ctx, batches, earlier); err == nil {
		f.Report, err = report.Build(ctx, f.study, options)
	}
	return err
}

func versions(entries []entry) (version, milestone artifacts.Hash) {
	var text []byte
	for _, e := range entries {
		text = fmt.Appendln(text, e.Batch.Stored.Manifest.ID, e.Batch.Event.Number, e.State)
	}
	milestone = artifacts.Sum(text)
	for _, e := range entries {
		for _, t := range e.Batch.Trials {
			text = fmt.Appendln(text, t.Link.Number)
		}
	}
	return artifacts.Sum(text), milestone
}
