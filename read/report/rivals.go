package report

import (
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/read/report/chart"
)

// rivalsTable holds a controller against the baseline and the fixed policies that need no skill.
func rivalsTable(s heldout.Standing) Table {
	t := Table{
		Name: "rivals", Title: "The controller beside others",
		Note: "Means of the episodes that did not fail, with 95% intervals. The lead is the controller's score less the other's, seed by seed.",
	}
	spell := func(x float64) string { return chart.Number(x, 4) }
	cell := func(column, key string, m heldout.Mean) Cell {
		if m.Low != nil {
			return estimateCell(column, key, stats.Estimate{Value: *m.Value, Low: *m.Low, High: *m.High}, m.Episodes, spell)
		}
		c := numberCell(column, key, m.Value, spell)
		c.fields = append(c.fields, field{key + "_low", nil}, field{key + "_high", nil})
		return c
	}
	for _, r := range append([]heldout.Rival{{Policy: "controller", Mean: s.HeldOut, Conduct: s.Conduct}}, s.Rivals...) {
		row := []Cell{textCell("Who", "who", string(r.Policy)), countCell("Episodes", "episodes", r.Episodes)}
		if r.Violations != nil {
			row = append(row, countCell("Violations", "violations", *r.Violations))
		}
		if s.ShowsEarlyEnds() {
			row = append(row, countCell("Early ends", "early_ends", r.EarlyEnds))
		}
		t.Rows = append(t.Rows, append(row, cell("Score", "score", r.Mean), cell("Lead", "lead", r.Lead)))
	}
	return t
}
