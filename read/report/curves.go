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

// stops returns where some trials are compared: from where all have begun to where the first
// is cut off, at the rows of the trial that has the most.
func stops(u study.Unit, trials []*study.Trial) []int {
	first, last, cut := 0, 0, math.MaxInt
	var rows []logbook.Row
	for _, t := range trials {
		end := u.Of(t.Curve[len(t.Curve)-1].Progress)
		if first, last = max(first, u.Of(t.Curve[0].Progress)), max(last, end); len(t.Curve) > len(rows) {
			rows = t.Curve
		}
		if !t.OnTarget() {
			cut = min(cut, end)
		}
	}
	last = min(last, cut)
	all := []int{min(first, last)}
	for _, row := range study.Spread(rows, curvePoints) {
		if spent := u.Of(row.Progress); first < spent && spent < last {
			all = append(all, spent)
		}
	}
	return slices.Compact(append(all, last))
}

// summary aligns trials on what they had spent.
func (q quantity) summary(u study.Unit, trials []*study.Trial) (line chart.Line) {
	if len(trials) == 0 {
		return line
	}
	values := make([]float64, len(trials))
	for _, x := range stops(u, trials) {
		for i, t := range trials {
			values[i] = q.at(u, t.Curve, x)
		}
		middle, sd := stats.MeanSD(values)
		low, high := middle-sd, middle+sd
		if q.logarithmic {
			slices.Sort(values)
			low, middle, high = stats.Quantile(values, 0.25), stats.Quantile(values, 0.5), stats.Quantile(values, 0.75)
		}
		line.X, line.Y = append(line.X, float64(x)), append(line.Y, middle)
		if len(trials) > 1 {
			line.Low, line.High = append(line.Low, low), append(line.High, high)
		}
	}
	return line
}

// at returns the value of the last row that had ended by then.
func (q quantity) at(u study.Unit, rows []logbook.Row, spent int) float64 {
	next := sort.Search(len(rows), func(i int) bool { return u.Of(rows[i].Progress) > spent })
	return q.of(&rows[max(0, next-1)])
}

// strandsWith returns the featured groups with only the rows that pass a test, and the trials that have such rows.
func (b *builder) strandsWith(test func(logbook.Row) bool) (strands []strand) {
	narrow := func(trials []*study.Trial) (copies []*study.Trial) {
		for _, t := range trials {
			narrowed := *t
			if narrowed.Curve = slices.DeleteFunc(slices.Clone(t.Curve), func(r logbook.Row) bool { return !test(r) }); len(narrowed.Curve) > 0 {
				copies = append(copies, &narrowed)
			}
		}
		return copies
	}
	for _, g := range b.featured {
		if finished, unfinished := narrow(g.Finished), narrow(g.Unfinished); len(finished)+len(unfinished) > 0 {
			strands = append(strands, strand{legendOf(g, len(finished)), b.style(g), finished, unfinished})
		}
	}
	return strands
}

// having returns the featured groups in which some row passes a test.
func (b *builder) having(test func(logbook.Row) bool) []*study.Group {
	return slices.DeleteFunc(slices.Clone(b.featured), func(g *study.Group) bool { return !hasRow(g, test) })
}

func hasRow(g *study.Group, test func(logbook.Row) bool) bool {
	return slices.ContainsFunc(g.Trials, func(t *study.Trial) bool { return slices.ContainsFunc(t.Rows, test) })
}
