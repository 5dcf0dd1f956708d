package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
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
	e := episode{caption: which, unit: b.Spec.Names.Unit}
	for _, recording := range recordings {
		e.plays = append(e.plays, play{recording.Policy, recording.Trace})
	}
	drawn, paired := map[string]int{}, map[string]bool{}
	for _, loop := range firstOf(best.Batch.Experiment.SetPoints.Loops(), mostTraces) {
		if b.drawLoop(&p, loop, e) {
			paired[loop.Measurement], paired[loop.SetPoint] = true, true
		} else {
			p.Remarks = append(p.Remarks, Remark{fmt.Sprintf("The episode lacks %q or %q.", loop.Measurement, loop.SetPoint), "set_points"})
		}
	}
	for _, column := range recordings[0].Trace.Columns() {
		kind, name, _ := strings.Cut(column.Name, ".")
		if paired[strings.TrimPrefix(column.Name, "observation.")] {
			continue
		}
		if _, err := strconv.Atoi(name); err == nil && b.film != nil {
			continue // The animation says more than a series without a name.
		}
		if drawn[kind]++; drawn[kind] <= mostTraces {
			b.drawTrace(&p, column, e)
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

// episode is what the figures of one seed share.
type episode struct {
	// title starts each figure's, and caption has no full stop.
	title, caption string
	// plays has the controller's first.
	plays []play
	unit  func(name string) string
}

type play struct {
	policy evolve.FixedPolicy
	trace  *evolve.Trace
}

func (b *builder) drawTrace(p *Part, own evolve.Series, e episode) {
	kind, name, _ := strings.Cut(own.Name, ".")
	b.drawPlays(p, e, strings.TrimSpace(kind+" "+name), e.unit(name), func(t *evolve.Trace) (values, wanted []float64) {
		columns := t.Columns()
		if at := slices.IndexFunc(columns, func(c evolve.Series) bool { return c.Name == own.Name }); at >= 0 {
			values = columns[at].Values
		}
		return values, nil
	})
}

// drawLoop puts a measurement and its set point on one axis, and says whether the episode has them.
func (b *builder) drawLoop(p *Part, loop experiment.Loop, e episode) bool {
	return b.drawPlays(p, e, loop.Measurement, cmp.Or(e.unit(loop.Measurement), e.unit(loop.SetPoint)), func(t *evolve.Trace) (values, wanted []float64) {
		if values, wanted, err := loop.In(t); err == nil {
			return values, wanted
		}
		return nil, nil
	})
}

// drawPlays draws one quantity of each play, with the longest of their set points if it has any.
func (b *builder) drawPlays(p *Part, e episode, name, unit string, of func(*evolve.Trace) (values, wanted []float64)) bool {
	own, setPoint := of(e.plays[0].trace)
	steps, caption := legibleSteps(own), e.caption+"."
	var all []chart.Series
	for i, play := range e.plays {
		values, wanted := of(play.trace)
		if play.policy != "" {
			caption = e.caption + ", and the baseline on the same seed."
		}
		if len(wanted) > len(setPoint) {
			setPoint = wanted
		}
		all = append(all, chart.Series{Label: cmp.Or(string(play.policy), "controller"), Style: chart.Nth(i), Line: stepLine(firstOf(values, steps))})
	}
	all = slices.Insert(all, 0, chart.Series{Label: "set point", Style: chart.Style{Colour: chart.Grey}, Line: stepLine(firstOf(setPoint, steps))})
	if all = slices.DeleteFunc(all, func(s chart.Series) bool { return len(s.X) == 0 }); len(all) == 0 {
		return false
	}
	axes := chart.Axes{X: "step", Y: table.ForPeople(withUnit(name, unit))}
	title := table.ForPeople(name) + when(setPoint != nil, " and its set point")
	if e.title == "" && setPoint == nil {
		title = capital(title)
	}
	caption = sentences(caption, when(len(own) > steps, "Its first "+whole(float64(steps))+" steps are shown."))
	b.draw(p, "trace-"+e.title+name, e.title+title, caption, chart.Curves(axes, all, false), seriesData(axes, all))
	return true
}

func withUnit(name, unit string) string { return name + when(unit != "", " ("+unit+")") }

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
