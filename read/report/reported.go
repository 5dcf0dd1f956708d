package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

const (
	// mostReported is how many curves of figures are drawn, and how many plots of a variant.
	mostReported = 12
	// A figure whose values span wideRatio gets a logarithmic axis.
	wideRatio = 100
)

// reportedPart shows what the algorithms say about their own work.
func (b *builder) reportedPart(ctx context.Context) Part {
	p := Part{Title: "What the algorithm reports"}
	var curves [][]logbook.Row
	for _, g := range b.featured {
		for _, t := range g.Trials {
			curves = append(curves, t.Curve)
		}
	}
	names := logbook.FigureNames(curves...)
	if len(names) > mostReported {
		p.Note = fmt.Sprintf(`The first %d figures are drawn. "results --curves" prints all %d.`, mostReported, len(names))
	}
	for _, name := range firstOf(names, mostReported) {
		b.drawReportedFigure(&p, name)
	}
	for _, g := range b.having(hasNotesOrPlots) {
		b.addNotesAndPlots(ctx, &p, g)
	}
	return p
}

func firstOf[T any](all []T, n int) []T { return all[:min(len(all), n)] }

func hasNotesOrPlots(r logbook.Row) bool {
	return r.Report != nil && len(r.Report.Notes)+len(r.Report.Plots) > 0
}

func (b *builder) drawReportedFigure(p *Part, name string) {
	words := strings.ReplaceAll(name, "_", " ")
	q := quantity{name: "reported-" + name, subject: capital(words), axis: words, of: func(r *logbook.Row) float64 { return r.Report.Figures[name] }}
	low, high := math.Inf(1), math.Inf(-1)
	strands := b.strandsWith(func(row logbook.Row) bool {
		value := row.Report.Figure(name)
		if value == nil || !drawable(*value) {
			return false
		}
		low, high = min(low, *value), max(high, *value)
		return true
	})
	q.logarithmic = low > 0 && high > wideRatio*low
	b.drawStrands(p, q, strands)
}

// addNotesAndPlots takes them from the last row that has any, of a group's best trial.
func (b *builder) addNotesAndPlots(ctx context.Context, p *Part, g *study.Group) {
	best, found := b.pick(ctx, g)
	if !found {
		return
	}
	for _, row := range slices.Backward(best.Curve) {
		if !hasNotesOrPlots(row) {
			continue
		}
		source := fmt.Sprintf("%s, trial %d, after %s", g.Label, best.ID.Number, b.spent(b.Unit.Of(row.Progress)))
		for _, note := range row.Report.Notes {
			p.Remarks = append(p.Remarks, Remark{Text: note, Source: source})
		}
		plots := row.Report.Plots
		caption := sentences("From "+source+".", when(len(plots) > mostReported, fmt.Sprintf("The first %d of its %d plots are drawn.", mostReported, len(plots))))
		for _, plot := range firstOf(plots, mostReported) {
			b.drawPlot(p, g, plot, caption)
		}
		return
	}
}

func (b *builder) drawPlot(p *Part, g *study.Group, plot strategy.Plot, caption string) {
	var all []chart.Series
	cut := len(plot.Series) > chart.Colours
	for i, series := range firstOf(plot.Series, chart.Colours) {
		if line := stepLine(series.Values); len(line.X) > 0 {
			all = append(all, chart.Series{Label: table.ForPeople(series.Name), Style: chart.Nth(i), Line: line})
		}
		cut = cut || len(series.Values) > mostTraceSteps
	}
	if len(all) > 0 {
		axes := chart.Axes{X: "step", Y: "value"}
		caption = sentences(caption, when(cut, fmt.Sprintf("Up to %d series of %s steps are shown.", chart.Colours, whole(mostTraceSteps))))
		b.draw(p, "plot-"+g.Label+"-"+plot.Title, plot.Title, caption, chart.Curves(axes, all, false), seriesData(axes, all))
	}
}
