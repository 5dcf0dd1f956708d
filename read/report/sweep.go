package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// mostSweptKeys bounds the figures of batches that differ in nearly everything.
const mostSweptKeys = 8

func (b *builder) sweepPart() Part {
	p := Part{Title: "Varied settings"}
	for _, key := range b.Varied[:min(len(b.Varied), mostSweptKeys)] {
		for i, c := range b.mainFirst() {
			if (i == 0 || c.Key == study.HeldOut || c.Key == study.Best) && c.Caveat == "" {
				b.drawSweep(&p, key, c)
			}
		}
	}
	return p
}

func compareValues(a, b any) int {
	x, isNumber := a.(float64)
	if y, both := b.(float64); isNumber && both {
		return cmp.Compare(x, y)
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

func spellValue(value any) string {
	if x, ok := value.(float64); ok {
		return inFull(x)
	}
	return fmt.Sprint(value)
}

// tiedTo returns the other settings whose value follows from that of one, as in labelled variants it may.
func (b *builder) tiedTo(key string) []string {
	values := func(keys ...string) int {
		seen := map[string]bool{}
		for _, g := range b.Groups {
			if g.Settings[key] != nil {
				seen[fmt.Sprintln(g.Settings[keys[0]], g.Settings[keys[len(keys)-1]])] = true
			}
		}
		return len(seen)
	}
	return slices.DeleteFunc(slices.Clone(b.Varied), func(other string) bool {
		return other == key || values(other) == 1 || values(key, other) != values(key)
	})
}

// sweepLine joins the samples that differ in one setting.
type sweepLine struct {
	name    string
	samples []study.Sample
}

// lines sorts samples into those that differ only in one setting and those tied to it, each in the order of its values.
func (b *builder) lines(key string, samples []study.Sample) (lines []sweepLine) {
	samples = slices.Clone(samples)
	slices.SortStableFunc(samples, func(a, b study.Sample) int { return compareValues(a.Group.Settings[key], b.Group.Settings[key]) })
	index, tied := map[string]int{}, b.tiedTo(key)
	for _, s := range samples {
		name := s.Group.Algorithm
		for _, other := range b.Varied {
			if other != key && s.Group.Settings[other] != nil && !slices.Contains(tied, other) {
				name += " " + other + "=" + spellValue(s.Group.Settings[other])
			}
		}
		if _, seen := index[name]; !seen {
			index[name], lines = len(lines), append(lines, sweepLine{name: name})
		}
		lines[index[name]].samples = append(lines[index[name]].samples, s)
	}
	return lines
}

func (b *builder) drawSweep(p *Part, key string, c study.Comparison) {
	samples := slices.DeleteFunc(slices.Clone(c.Samples), func(s study.Sample) bool { return s.Group.Settings[key] == nil })
	ticks := ticksOf(key, samples)
	missed := slices.ContainsFunc(samples, func(s study.Sample) bool { return math.IsInf(s.IQM.High, 0) })
	samples = slices.DeleteFunc(samples, func(s study.Sample) bool { return math.IsInf(s.IQM.Value, 0) })
	if len(ticks) < 2 || len(samples) == 0 {
		return
	}
	place := func(s study.Sample) int { return slices.Index(ticks, spellValue(s.Group.Settings[key])) }
	best := func(samples []study.Sample) study.Sample { return slices.MinFunc(samples, c.Order) }
	lines := b.lines(key, samples)
	if len(lines) > mostFeatured {
		slices.SortStableFunc(lines, func(x, y sweepLine) int { return c.Order(best(x.samples), best(y.samples)) })
	}
	caption := sentences(
		"Each mark is the interquartile mean of the finished trials, and the figure's best one has a ring.",
		when(slices.ContainsFunc(samples, func(s study.Sample) bool { return len(s.Scores) > 1 }), "Bars are 95% bootstrap intervals."),
		when(missed, "Where too many trials missed the target there is no mark, or its bar ends at the budget."),
		when(len(b.tiedTo(key)) > 0, "Its effect cannot be told from that of "+strings.Join(b.tiedTo(key), " and ")+", which changed with it."),
		when(len(lines) > mostFeatured, fmt.Sprintf("Of %d such lines, the %d with the best marks are drawn; the tables have all.", len(lines), mostFeatured)))
	axes := chart.Axes{X: key, Y: c.Name}
	for _, panel := range panels(lines[:min(len(lines), mostFeatured)]) {
		var all []chart.Series
		var drawn []study.Sample
		for _, line := range panel {
			drawn = append(drawn, line.samples...)
		}
		top, ringed := best(drawn), chart.Mark{}
		data := table.Table{Columns: []string{"series", key, "iqm", "iqm_low", "iqm_high"}}
		for n, line := range panel {
			s := chart.Series{Label: line.name + " " + sizes(line.samples), Style: chart.Nth(n)}
			for i, sample := range line.samples {
				if sample.Group == top.Group {
					ringed = chart.Mark{Series: n, Point: i}
				}
				iqm := sample.IQM
				data.Add(line.name, sample.Group.Settings[key], iqm.Value, exact(iqm.Low), exact(iqm.High))
				if math.IsInf(iqm.High, 0) {
					iqm.High = float64(b.Span())
				}
				s.X, s.Y, s.Low, s.High = append(s.X, float64(place(sample))), append(s.Y, iqm.Value), append(s.Low, iqm.Low), append(s.High, iqm.High)
			}
			all = append(all, s)
		}
		b.draw(p, "sweep-"+key+"-"+c.Key, capital(c.Name)+" against "+key, caption, chart.Sweep(axes, ticks, len(ticks), ringed, all), data)
	}
}

// ticksOf returns a setting's values, in order.
func ticksOf(key string, samples []study.Sample) (ticks []string) {
	var values []any
	for _, s := range samples {
		values = append(values, s.Group.Settings[key])
	}
	slices.SortFunc(values, compareValues)
	for _, value := range values {
		ticks = append(ticks, spellValue(value))
	}
	return slices.Compact(ticks)
}

func sizes(samples []study.Sample) string {
	fewest, most := len(samples[0].Scores), 0
	for _, s := range samples {
		fewest, most = min(fewest, len(s.Scores)), max(most, len(s.Scores))
	}
	if fewest == most {
		return fmt.Sprintf("(n = %d)", most)
	}
	return fmt.Sprintf("(n = %d to %d)", fewest, most)
}
