package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/rollout"
)

const (
	// mostTraces figures are drawn of each kind of series, with up to mostTraceSteps each.
	mostTraces     = 4
	mostTraceSteps = 1000
)

// tracePart shows the best controller's first held-out episode, step by step.
func (b *builder) tracePart(ctx context.Context) Part {
	p := Part{Title: "What the controller does"}
	best, found := b.pick(ctx, b.Groups...)
	if !found || !best.Done {
		return p
	}
	recordings, err := best.Batch.Recordings(ctx, best.Trial.Trial)
	if b.failed(err) {
		return p
	}
	recordings = slices.DeleteFunc(recordings, func(s artifacts.Recording) bool { return s.Trace == nil })
	if len(recordings) == 0 {
		recordings = simulateTrace(ctx, best)
	}
	if len(recordings) == 0 {
		return p
	}
	drawn := map[string]int{}
	for _, column := range recordings[0].Trace.Columns() {
		kind, _, _ := strings.Cut(column.Name, ".")
		if drawn[kind]++; drawn[kind] <= mostTraces {
			b.drawTrace(&p, column.Name, recordings)
		} else {
			p.Note = fmt.Sprintf(`Up to %d series of each kind are drawn. "evaluate --trace" writes all of them.`, mostTraces)
		}
	}
	return p
}

// simulateTrace is for a task whose runs store no trace. It returns none if that cannot be simulated here.
func simulateTrace(ctx context.Context, best pick) []artifacts.Recording {
	task, err := openUnchanged(ctx, best)
	if task == nil || err != nil {
		return nil
	}
	runner := rollout.New(task, nil, best.Batch.Experiment.Simulator)
	defer runner.Close()
	requests := best.Batch.Stored.HeldOutRequests(best.ID, best.genome, best.Head.Progress.Stage, 1)
	requests[0].Trace = true
	played, err := runner.Results(ctx, requests)
	if err != nil || played[0].Trace == nil {
		return nil
	}
	return []artifacts.Recording{artifacts.RecordingOf("", played)}
}

func (b *builder) drawTrace(p *Part, name string, recordings []artifacts.Recording) {
	var all []chart.Series
	caption := "The first held-out episode."
	for i, recording := range recordings {
		s, columns := chart.Series{Label: "controller", Style: chart.Nth(i)}, recording.Trace.Columns()
		if recording.Policy != "" {
			s.Label, caption = string(recording.Policy), "The first held-out episode, and the baseline on the same seed."
		}
		if at := slices.IndexFunc(columns, func(c evolve.Series) bool { return c.Name == name }); at >= 0 {
			s.Line = stepLine(columns[at].Values)
		}
		if len(s.X) > 0 {
			all = append(all, s)
		}
	}
	if len(all) > 0 {
		axes := chart.Axes{X: "step", Y: table.ForPeople(strings.Replace(name, ".", " ", 1))}
		caption = sentences(caption, when(len(recordings[0].Trace.Rewards) > mostTraceSteps, "Its first "+whole(mostTraceSteps)+" steps are shown."))
		b.draw(p, "trace-"+name, capital(axes.Y), caption, chart.Curves(axes, all, false), seriesData(axes, all))
	}
}

// stepLine has a point for each of an episode's first steps.
func stepLine(values []float64) (l chart.Line) {
	for step, y := range firstOf(values, mostTraceSteps) {
		if drawable(y) {
			l.X, l.Y = append(l.X, float64(step+1)), append(l.Y, y)
		}
	}
	return l
}

// drawable numbers are small enough for an axis and a standard deviation.
func drawable(y float64) bool { return math.Abs(y) <= 1e100 }
