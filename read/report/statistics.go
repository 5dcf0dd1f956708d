package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// Comparison is the part of a report that suits a terminal.
type Comparison struct {
	Findings []string
	Tables   []Table
}

// Compare returns the findings on a task, and the tables of its main measure.
func Compare(task *study.Task) Comparison {
	b := newBuilder(task, Options{})
	tables := []Table{b.summaryTable(b.main), b.testTable(b.main)}
	return Comparison{slices.Concat(present(b.variantsAnswer()), b.findings(), b.caveats()), slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })}
}

func (b *builder) statisticsPart() Part {
	p := Part{Title: "Statistics"}
	b.tabulate(&p, b.stageTable(), b.akaikeTable())
	for _, c := range b.mainFirst() {
		b.tabulate(&p, b.summaryTable(c), b.testTable(c))
	}
	b.tabulate(&p, b.reachTable(), b.costTable(), b.omnibusTable())
	return p
}

// groupCells start a row. Only the CSV has the varied settings, unless asked for those that the labels do not spell.
func (b *builder) groupCells(g *study.Group, showVaried bool) []Cell {
	cells := []Cell{textCell("Variant", "variant", g.Label), textCell("", "algorithm", g.Algorithm)}
	for _, key := range b.Varied {
		c := textCell(key, key, spellValue(g.Settings[key]))
		if x, ok := g.Settings[key].(float64); ok {
			c = numberCell(key, key, &x, inFull)
		} else if g.Settings[key] == nil {
			c = numberCell(key, key, nil, inFull)
		}
		unspelt := func(g *study.Group) bool { return g.Settings[key] != nil && !strings.Contains(g.Label, key+"=") }
		if !showVaried || !slices.ContainsFunc(b.Groups, unspelt) {
			c.Column = ""
		}
		cells = append(cells, c)
	}
	return cells
}

func trialCells(g *study.Group, n int) []Cell {
	trials := countCell("Trials", "trials", n)
	if len(g.Unfinished) > 0 {
		trials.Text += fmt.Sprintf(" (+%d unfinished)", len(g.Unfinished))
	}
	return []Cell{trials, countCell("", "unfinished", len(g.Unfinished))}
}

func (b *builder) summaryTable(c study.Comparison) Table {
	if c.Key == study.Arrival {
		return b.targetTable(c)
	}
	t := Table{
		Name: "summary-" + c.Key, Title: b.titleOf(c.Measure),
		Note: "Of the finished trials. IQM is the interquartile mean, with its 95% bootstrap interval where there are several trials.",
	}
	spell := spelling(c)
	for _, s := range c.Samples {
		sorted := slices.Sorted(slices.Values(s.Scores))
		t.Rows = append(t.Rows, slices.Concat(b.groupCells(s.Group, len(b.Varied) <= mostSweptKeys), trialCells(s.Group, len(sorted)), []Cell{
			estimateCell("IQM", "iqm", s.IQM, len(sorted), spell),
			meanCell("Mean ± sd", c.Key, sorted, spell),
			numberCell("Median", "median", new(stats.Quantile(sorted, 0.5)), spell),
			numberCell("Min", "min", &sorted[0], spell),
			numberCell("Max", "max", &sorted[len(sorted)-1], spell),
		}))
	}
	return t
}

func (b *builder) testTable(c study.Comparison) Table {
	t := Table{
		Name: "tests-" + c.Key, Title: "Pairwise tests of " + c.Name, naming: 2,
		Note: fmt.Sprintf("Kruskal-Wallis H = %.2f, %s. Two-sided Mann-Whitney U, with Bonferroni's correction for %s. "+
			"P(A beats B) is the chance that a trial of A is better than one of B, with its 95%% bootstrap interval.", c.H, pIs(c.P), plural.Count(len(c.Pairs), "pair")),
	}
	if c.Key == study.Arrival {
		t.Note += " Trials that missed the target tie for the last place."
	}
	if len(c.Distinct()) > study.MostPaired {
		t.Note += " With this many variants, each is tested against the baseline only."
	}
	for _, pair := range c.Pairs {
		nA, nB := len(pair.A.Scores), len(pair.B.Scores)
		trials := countCell("Trials", "trials_a", nA)
		trials.Text += ", " + whole(float64(nB))
		differ := truthCell("Differ at 5%", "differ", pair.Differ)
		corrected := numberCell("Corrected p", "p_bonferroni", &pair.Corrected, spellP)
		differ.Strong, differ.tied, corrected.tied = pair.Differ, true, true
		t.Rows = append(t.Rows, []Cell{
			textCell("A", "a", pair.A.Group.Label), textCell("B", "b", pair.B.Group.Label), trials, countCell("", "trials_b", nB),
			estimateCell("P(A beats B)", "a_beats_b", pair.Beats, min(nA, nB), chart.Fixed(2)),
			numberCell("", "u", &pair.U, inFull),
			numberCell("p", "p", &pair.P, spellP),
			truthCell("", "p_is_exact", pair.Exact),
			numberCell("", "p_normal", &pair.Normal, spellP),
			corrected,
			differ,
		})
	}
	return t
}

func (b *builder) omnibusTable() Table {
	t := Table{Name: "kruskal-wallis", Title: "Kruskal-Wallis tests", Note: "H is corrected for ties.", Folded: true}
	for _, c := range b.comparisons {
		if len(c.Pairs) == 0 {
			continue
		}
		trials := 0
		for _, s := range c.Distinct() {
			trials += len(s.Scores)
		}
		t.Rows = append(t.Rows, []Cell{
			textCell("Measure", "measure", c.Name), countCell("Variants", "variants", len(c.Distinct())), countCell("Trials", "trials", trials),
			numberCell("H", "h", &c.H, chart.Fixed(2)), numberCell("p", "p", &c.P, spellP),
		})
	}
	return t
}

func (b *builder) reachTable() Table {
	if b.Target() != nil {
		return Table{}
	}
	goal, all := b.Reach(b.baseline)
	t := Table{
		Name: "reach", Title: capital(b.spentAxis()) + " needed to reach the final mean of " + b.baseline.Label,
		Note: fmt.Sprintf("Where each variant's mean y_max first reaches %s, with the 95%% bootstrap interval. Never means not within %s.",
			chart.Number(goal, 4), b.spent(b.Span())),
	}
	for _, r := range all {
		if n := len(study.Scored(r.Group.Finished)); len(all) > 1 {
			t.Rows = append(t.Rows, slices.Concat(b.groupCells(r.Group, false), trialCells(r.Group, n), []Cell{
				estimateCell(capital(b.Unit.Key()), b.Unit.Key(), r.Spent, min(n, len(b.baseline.Finished)), spellReach),
				numberCell("", "goal", &goal, inFull),
			}))
		}
	}
	return t
}
