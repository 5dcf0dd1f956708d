package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// mostNamed variants fit in a sentence.
const mostNamed = 5

// median is that of sorted values, which may be infinite.
func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }

func (b *builder) targetName() string { return "the target of " + inFull(*b.Target()) }

func (b *builder) targetVerdict(c study.Comparison) string {
	var clauses []string
	arrived, all := 0, 0
	for _, s := range c.Ranked() {
		n := len(study.Finite(s.Scores))
		arrived, all = arrived+n, all+len(s.Scores)
		clause := fmt.Sprintf("%s in %d of %d", s.Group.Label, n, len(s.Scores))
		if 2*n > len(s.Scores) {
			clause += ", after a median of " + whole(median(slices.Sorted(slices.Values(s.Scores)))) + " " + b.spentAxis()
		}
		clauses = append(clauses, clause)
	}
	if arrived == 0 {
		return fmt.Sprintf("No trial reached %s.", b.targetName())
	}
	return sentences(fmt.Sprintf("%d of %s reached %s: %s%s.", arrived, plural.Count(all, "trial"), b.targetName(),
		strings.Join(clauses[:min(len(clauses), mostNamed)], "; "), when(len(clauses) > mostNamed, "; the table has the rest")), significance(c))
}

func (b *builder) targetTable(c study.Comparison) Table {
	t := Table{
		Name: "target", Title: capital(b.spentAxis()) + " to " + b.targetName(),
		Note: "Of all finished trials, up to the end of the generation that reached it. Never means not within " + b.spent(b.Cut) + ".",
	}
	for _, s := range c.Samples {
		sorted := slices.Sorted(slices.Values(s.Scores))
		t.Rows = append(t.Rows, slices.Concat(b.groupCells(s.Group, false), trialCells(s.Group, len(sorted)), []Cell{
			countCell("Reached it", "reached", len(study.Finite(sorted))),
			numberCell("Median", "median", new(median(sorted)), spellReach),
			numberCell("Fewest", "min", &sorted[0], spellReach),
			numberCell("Most", "max", &sorted[len(sorted)-1], spellReach),
			numberCell("", "target", b.Target(), inFull),
		}))
	}
	return t
}

// drawArrivals shows the share of trials that have reached the target, in which a miss has its place too.
func (b *builder) drawArrivals(p *Part) {
	if b.main.Key != study.Arrival {
		return
	}
	axes := chart.Axes{X: b.spentAxis(), Y: "trials that have reached it, %", Scores: []float64{100}}
	for _, panel := range panels(slices.DeleteFunc(slices.Clone(b.main.Samples), func(s study.Sample) bool { return !slices.Contains(b.featured, s.Group) })) {
		var all []chart.Series
		for _, sample := range panel {
			s, share := chart.Series{Label: legend(sample.Group), Style: b.style(sample.Group), Line: chart.Line{X: []float64{0}, Y: []float64{0}}}, 0.0
			for i, x := range slices.Sorted(slices.Values(study.Finite(sample.Scores))) {
				next := 100 * float64(i+1) / float64(len(sample.Scores))
				s.X, s.Y, share = append(s.X, x, x), append(s.Y, share, next), next
			}
			s.X, s.Y = append(s.X, float64(b.Span())), append(s.Y, share)
			all = append(all, s)
		}
		b.draw(p, "arrivals", "Reaching "+b.targetName(), "Of the finished trials. A line that ends below 100% has trials that missed the target.",
			chart.Curves(axes, all, false), seriesData(axes, all))
	}
}
