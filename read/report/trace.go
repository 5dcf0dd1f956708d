package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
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
	// A line that crosses its own range more than mostSwings times is a solid block.
	mostSwings = 50
)

// tracePart shows one of the best controller's held-out episodes, step by step. A game has its boards instead.
func (b *builder) tracePart(ctx context.Context) Part {
	p := Part{Title: "What the controller does"}
	best, found := b.pick(ctx, b.Groups...)
	if !found || !best.Done || b.film != nil && len(b.film.Games) > 0 {
		return p
	}
	recordings, err := best.Batch.Recordings(ctx, best.Trial.Trial)
	if b.failed(err) {
		return p
	}
	recordings = slices.DeleteFunc(recordings, func(s artifacts.Recording) bool { return s.Trace == nil })
	var which string
	if len(recordings) > 0 {
		own := recordings[0]
		which = fmt.Sprintf("Held-out episode %d, which scores %s", own.Traced+1, chart.Number(own.Entries[len(own.Entries)-1].Fitness, 4))
	} else if recordings, which = simulateTrace(ctx, best), "The median held-out episode"; best.HeldOut() == nil {
		which = "An episode that it never trained on"
	}
	if len(recordings) == 0 {
		return p
	}
	drawn := map[string]int{}
	for _, column := range recordings[0].Trace.Columns() {
		kind, name, _ := strings.Cut(column.Name, ".")
		if _, err := strconv.Atoi(name); err == nil && b.film != nil {
			continue // The animation says more than a series without a name.
		}
		if drawn[kind]++; drawn[kind] <= mostTraces {
			b.drawTrace(&p, column, which, recordings)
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
	episode, err := medianEpisode(ctx, best.Trial)
	if err != nil {
		return nil
	}
	requests := best.Batch.Stored.HeldOutRequests(best.ID, best.genome, best.Head.Progress.Stage, episode+1)[episode:]
	requests[0].Trace = true
	played, err := runner.Results(ctx, requests)
	if err != nil || played[0].Trace == nil {
		return nil
	}
	return []artifacts.Recording{artifacts.RecordingOf("", played, 0)}
}

func (b *builder) drawTrace(p *Part, own evolve.Series, which string, recordings []artifacts.Recording) {
	var all []chart.Series
	name, steps, caption := own.Name, legibleSteps(own.Values), which+"."
	for i, recording := range recordings {
		s, columns := chart.Series{Label: "controller", Style: chart.Nth(i)}, recording.Trace.Columns()
		if recording.Policy != "" {
			s.Label, caption = string(recording.Policy), which+", and the baseline on the same seed."
		}
		if at := slices.IndexFunc(columns, func(c evolve.Series) bool { return c.Name == name }); at >= 0 {
			s.Line = stepLine(firstOf(columns[at].Values, steps))
		}
		if len(s.X) > 0 {
			all = append(all, s)
		}
	}
	if len(all) > 0 {
		axes := chart.Axes{X: "step", Y: table.ForPeople(strings.Replace(name, ".", " ", 1))}
		caption = sentences(caption, when(len(own.Values) > steps, "Its first "+whole(float64(steps))+" steps are shown."))
		b.draw(p, "trace-"+name, capital(axes.Y), caption, chart.Curves(axes, all, false), seriesData(axes, all))
	}
}

// legibleSteps returns how many steps of a series can be told apart in one figure.
func legibleSteps(values []float64) int {
	line, travelled := stepLine(values), 0.0
	if len(line.Y) > 0 {
		span := slices.Max(line.Y) - slices.Min(line.Y)
		for i := 1; i < len(line.Y); i++ {
			if travelled += math.Abs(line.Y[i] - line.Y[i-1]); travelled > mostSwings*span {
				return max(int(line.X[i])/100, 1) * 100
			}
		}
	}
	return mostTraceSteps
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
