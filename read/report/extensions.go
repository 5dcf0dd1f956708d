package report

import (
	"fmt"
	"slices"

	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// gain is what a measure came to in the trials of an extension.
type gain struct {
	// before and differences are empty unless they have the same trials as after.
	before, after, differences []float64
}

func gainOf(e *study.Extension, of func(*study.Trial) *float64) (g gain) {
	for i := range e.After {
		if before, after := of(e.Before[i]), of(e.After[i]); after != nil {
			if g.after = append(g.after, *after); before != nil {
				g.before, g.differences = append(g.before, *before), append(g.differences, *after-*before)
			}
		}
	}
	if len(g.before) < len(g.after) {
		return gain{after: g.after}
	}
	return g
}

// gainMeasures are those that an extension is followed on. Across stages, scores do not compare.
func (b *builder) gainMeasures() []study.Measure {
	if b.Staged() {
		return []study.Measure{b.StageMeasure()}
	}
	return []study.Measure{study.BestMeasure(""), study.HeldOutMeasure("")}
}

func reachOf(e *study.Extension) string {
	if e.Least == e.Most {
		return whole(float64(e.Most))
	}
	return whole(float64(e.Least)) + "–" + whole(float64(e.Most))
}

// gains say what the longer runs gained.
func (b *builder) gains() (all []string) {
	for _, e := range b.Extensions[:min(len(b.Extensions), mostNamed)] {
		text := fmt.Sprintf("%s of %s ran to %s %s.", plural.Count(len(e.After), "trial"), e.Group.Label, reachOf(e), b.spentAxis())
		for _, m := range b.gainMeasures() {
			g := gainOf(e, m.Of)
			spell := chart.Alike(4, slices.Concat(g.before, g.after)...)
			mean := func(scores []float64) string {
				x, _ := stats.MeanSD(scores)
				return spell(x) + when(m.Key == study.Stage && b.StageUnit != "", " "+b.StageUnit)
			}
			if len(g.before) > 0 {
				text += fmt.Sprintf(" The mean %s went from %s to %s.", m.Name, mean(g.before), mean(g.after))
			} else if len(g.after) > 0 {
				text += fmt.Sprintf(" The mean %s there is %s.", m.Name, mean(g.after))
			}
		}
		all = append(all, text)
	}
	return all
}

func (b *builder) extensionPart() Part {
	p := Part{Title: "Longer runs"}
	var strands []strand
	for _, e := range b.Extensions {
		if slices.Contains(b.featured, e.Group) && len(strands) < mostFeatured {
			label := fmt.Sprintf("%s to %s (n = %d)", e.Group.Label, reachOf(e), len(e.After))
			strands = append(strands, strand{label: label, style: chart.Nth(len(strands)), finished: e.After})
		}
	}
	q := b.bestQuantity()
	if b.Staged() {
		q = b.stageQuantity()
	}
	q.name += "-longer"
	b.drawStrands(&p, q, strands)
	for _, m := range b.gainMeasures() {
		b.tabulate(&p, b.gainTable(m))
	}
	return p
}

func (b *builder) gainTable(m study.Measure) Table {
	t := Table{
		Name: "gain-" + m.Key, Title: "What the longer runs gained in " + b.axisOf(m),
		Note: "Mean ± sd of the same trials, at the common budget and at their ends. Rows that ran for different budgets are no test of their variants.",
	}
	for _, e := range b.Extensions {
		g := gainOf(e, m.Of)
		if spell := chart.Alike(4, slices.Concat(g.before, g.after)...); len(g.after) > 0 {
			t.Rows = append(t.Rows, append(b.groupCells(e.Group, false),
				countCell("Trials", "trials", len(g.after)),
				numberCell(capital(b.Unit.Key()), "most_"+b.Unit.Key(), new(float64(e.Most)), func(float64) string { return reachOf(e) }),
				countCell("", "least_"+b.Unit.Key(), e.Least),
				meanCell("At "+whole(float64(b.Cut)), "before", g.before, spell), meanCell("At the end", "after", g.after, spell), meanCell("Gain", "gain", g.differences, spell)))
		}
	}
	return t
}
