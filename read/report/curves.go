package report

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

const (
	// curvePoints is about one for each point of a figure's width.
	curvePoints = 200
	// mostThinLines counts the unfinished trials that a figure draws.
	mostThinLines = 60
)

// quantity is something that a figure follows through trials.
type quantity struct {
	// subject begins the figure's title.
	name, subject, axis, note string
	of                        func(*logbook.Row) float64
	// logarithmic quantities show their median and quartiles, since mean − sd may be negative.
	logarithmic bool
	// stepwise quantities jump from row to row.
	stepwise bool
}

// legend names a group with its number of trials.
func legend(g *study.Group) string { return legendOf(g, len(study.Scored(g.Finished))) }

func legendOf(g *study.Group, trials int) string {
	return fmt.Sprintf("%s (n = %d%s)", g.Label, trials, when(len(g.Unfinished) > 0, fmt.Sprintf(", %d unfinished", len(g.Unfinished))))
}

// panels splits series evenly among as few figures as keep their colours apart.
func panels[T any](all []T) [][]T {
	if len(all) == 0 {
		return nil
	}
	figures := (len(all) + chart.Colours - 1) / chart.Colours
	return slices.Collect(slices.Chunk(all, (len(all)+figures-1)/figures))
}

// spentAxis names the axis along which trials are followed.
func (b *builder) spentAxis() string { return string(b.Unit) + "s" }

// strand is the trials behind one series of a figure.
type strand struct {
	label                string
	style                chart.Style
	finished, unfinished []*study.Trial
}

func (b *builder) drawCurves(p *Part, q quantity, groups []*study.Group) {
	var strands []strand
	for _, g := range groups {
		strands = append(strands, strand{legend(g), b.style(g), g.Finished, g.Unfinished})
	}
	b.drawStrands(p, q, strands)
}

func (b *builder) drawStrands(p *Part, q quantity, strands []strand) {
	for _, panel := range panels(strands) {
		var all []chart.Series
		most, thin := 0, 0
		for _, strand := range panel {
			finished := study.Scored(strand.finished)
			s := chart.Series{Label: strand.label, Style: strand.style, Line: q.summary(b.Unit, finished)}
			for _, t := range study.Spread(study.Scored(strand.unfinished), mostThinLines/len(panel)) {
				s.Unfinished = append(s.Unfinished, q.summary(b.Unit, []*study.Trial{t}))
			}
			all, most, thin = append(all, s), max(most, len(finished)), thin+len(s.Unfinished)
		}
		if axes := (chart.Axes{X: b.spentAxis(), Y: q.axis}); most+thin > 0 {
			b.draw(p, q.name, q.subject+" against "+axes.X, q.caption(most, thin > 0), chart.Curves(axes, all, q.logarithmic), seriesData(axes, all))
		}
	}
}

// caption says what is drawn, given the most finished trials that a series has.
func (q quantity) caption(finished int, unfinished bool) string {
	var summary string
	switch {
	case finished == 1:
		summary = "A bold line is one finished trial."
	case finished > 1 && q.logarithmic:
		summary = "Median of the finished trials, with a band between the quartiles."
	case finished > 1:
		summary = "Mean of the finished trials, with a band of ± one standard deviation."
	}
	return sentences(summary, when(unfinished, "A thin line is an unfinished trial, so far."), q.note)
}

// summary aligns trials on what they had spent, from where all have begun to where the first is cut off.
func (q quantity) summary(u study.Unit, trials []*study.Trial) (line chart.Line) {
	first, last, cut, points := 0, 0, math.MaxInt, 0
	for _, t := range trials {
		end := u.Of(t.Curve[len(t.Curve)-1].Progress)
		first, last, points = max(first, u.Of(t.Curve[0].Progress)), max(last, end), max(points, len(t.Curve))
		if !t.OnTarget() {
			cut = min(cut, end)
		}
	}
	if last = min(last, cut); first >= last {
		first, points = last, min(points, 1)
	}
	points = min(points, curvePoints)
	values := make([]float64, len(trials))
	for k := range points {
		x := float64(first) + float64(last-first)*float64(k)/float64(max(1, points-1))
		for i, t := range trials {
			values[i] = q.at(u, t.Curve, x)
		}
		middle, sd := stats.MeanSD(values)
		low, high := middle-sd, middle+sd
		if q.logarithmic {
			slices.Sort(values)
			low, middle, high = stats.Quantile(values, 0.25), stats.Quantile(values, 0.5), stats.Quantile(values, 0.75)
		}
		line.X, line.Y = append(line.X, x), append(line.Y, middle)
		if len(trials) > 1 {
			line.Low, line.High = append(line.Low, low), append(line.High, high)
		}
	}
	return line
}

// at interpolates between rows. A trial that has ended keeps its last value.
func (q quantity) at(u study.Unit, rows []logbook.Row, x float64) float64 {
	spent := func(i int) float64 { return float64(u.Of(rows[i].Progress)) }
	next := sort.Search(len(rows), func(i int) bool { return spent(i) > x })
	before := &rows[max(0, next-1)]
	if next == 0 || next == len(rows) || q.stepwise {
		return q.of(before)
	}
	share := (x - spent(next-1)) / (spent(next) - spent(next-1))
	return q.of(before) + share*(q.of(&rows[next])-q.of(before))
}

// having returns the featured groups in which some row passes a test.
func (b *builder) having(test func(logbook.Row) bool) []*study.Group {
	return slices.DeleteFunc(slices.Clone(b.featured), func(g *study.Group) bool { return !hasRow(g, test) })
}

func hasRow(g *study.Group, test func(logbook.Row) bool) bool {
	return slices.ContainsFunc(g.Trials, func(t *study.Trial) bool { return slices.ContainsFunc(t.Rows, test) })
}
