package acceptance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evolane/evolane/internal/text/table"
)

// row holds cells with the names of their columns.
type row struct {
	columns []string
	cells   []any
}

func (r *row) add(column string, cell any) {
	r.columns, r.cells = append(r.columns, column), append(r.cells, cell)
}

// tabulate has a row for each side at each point, which starts with the point's values and the side's counts.
func (t *Test) tabulate(keys []string, finish func(r *row, side Side, outcome any)) (rows table.Table) {
	for i, point := range t.Points {
		for n, side := range point.Sides {
			r := &row{slices.Clone(keys), t.ValuesAt(i)}
			r.add("controller", side.Name)
			var outcome any
			if n == 0 && point.Outcome != "" {
				outcome = string(point.Outcome)
			}
			finish(r, side, outcome)
			rows.Columns, rows.Rows = r.columns, append(rows.Rows, r.cells)
		}
	}
	return rows
}

// ValuesAt returns a point's values as cells, which are numbers where they can be.
func (t *Test) ValuesAt(point int) (cells []any) {
	for _, value := range t.Grid.Points[point].Values {
		if isNumber := json.Valid([]byte(value)) && strings.ContainsAny(value[:1], "-0123456789"); isNumber {
			cells = append(cells, json.Number(value))
		} else {
			cells = append(cells, value)
		}
	}
	return cells
}

// Table has every figure of each side at each point, with its worst case there and that one's seed.
func (t *Test) Table() table.Table {
	return t.tabulate(t.Grid.Keys, func(r *row, side Side, outcome any) {
		r.add("episodes", side.Episodes)
		r.addCounts(side, func(string) bool { return true })
		r.add("outcome", outcome)
		r.add("mean", table.Optional(side.Value))
		r.add("ci95_low", table.Optional(side.Low))
		r.add("ci95_high", table.Optional(side.High))
		for _, figure := range t.Gauge.Figures() {
			if figure.Kind != Score {
				r.add(figure.String(), side.Cell(figure))
			}
			if figure.Kind == Unsettled {
				continue
			}
			var worst, seed any
			if s, ok := side.Figures[figure]; ok {
				worst, seed = table.Optional(s.Worst.Value), s.Worst.Seed
			}
			r.add("worst_"+figure.String(), worst)
			r.add("seed_"+figure.String(), seed)
		}
	})
}

// Counts maps the columns that count episodes to their values. It has violations only on a task with limits.
func (s Side) Counts() map[string]int {
	counts := map[string]int{"failures": s.Failures, "early_ends": s.EarlyEnds, "bad_inputs": s.BadInputs}
	if s.Violations != nil {
		counts["violations"] = *s.Violations
	}
	return counts
}

// CountColumns are the keys of [Side.Counts], in order.
var CountColumns = []string{"failures", "violations", "early_ends", "bad_inputs"}

func (r *row) addCounts(side Side, wanted func(column string) bool) {
	counts := side.Counts()
	for _, column := range CountColumns {
		if count, ok := counts[column]; ok && wanted(column) {
			r.add(column, count)
		}
	}
}

// Occurs says that one of [CountColumns] is above 0 somewhere.
func (t *Test) Occurs(column string) bool {
	return slices.ContainsFunc(t.Points, func(p Point) bool {
		return slices.ContainsFunc(p.Sides, func(s Side) bool { return s.Counts()[column] > 0 })
	})
}

// Cell returns a figure's mean, or the count of unsettled episodes. It is nil if no episode had the figure.
func (s Side) Cell(figure Figure) any {
	summary, ok := s.Figures[figure]
	switch {
	case figure.Kind == Score:
		return table.Optional(s.Value)
	case !ok:
		return nil
	case figure.Kind == Unsettled:
		return int(summary.Sum)
	}
	return summary.Mean
}

// Brief is [Test.Table] for people: it has the means, and leaves out failures and bad inputs while there are none.
func (t *Test) Brief() table.Table {
	shown := map[string]bool{"violations": true, "early_ends": true, "failures": t.Occurs("failures"), "bad_inputs": t.Occurs("bad_inputs")}
	return t.tabulate(t.Grid.Labels(), func(r *row, side Side, outcome any) {
		r.addCounts(side, func(column string) bool { return shown[column] })
		for _, figure := range t.Gauge.Figures() {
			r.add(t.ShortName(figure), rounded(side.Cell(figure)))
			if figure.Kind == Score && len(t.Worst) > 1 {
				r.add("outcome", outcome)
			}
		}
	})
}

// rounded leaves three digits, which is more than some dozens of episodes can show.
func rounded(cell any) any {
	if x, ok := cell.(float64); ok {
		cell, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64) // It is a number.
	}
	return cell
}

// ShortName leaves out the measurement or action where there is only one.
func (t *Test) ShortName(figure Figure) string {
	if slices.ContainsFunc(t.Gauge.Figures(), func(f Figure) bool { return f.Kind == figure.Kind && f != figure }) {
		return figure.String()
	}
	return string(figure.Kind)
}

// WorstCases has each figure's worst episode of all, for each side.
func (t *Test) WorstCases() (rows table.Table) {
	for _, figure := range t.Gauge.Figures() {
		for n, worst := range t.Worst {
			c, ok := worst[figure]
			if !ok || figure.Kind == Unsettled {
				continue
			}
			r := &row{}
			r.add("worst case", t.ShortName(figure))
			r.add("controller", t.Points[0].Sides[n].Name)
			r.add("value", cmp.Or[any](rounded(table.Optional(c.Value)), "failed"))
			for k, label := range t.Grid.Labels() {
				r.add(label, t.ValuesAt(c.Point)[k])
			}
			r.add("seed", c.Seed)
			rows.Columns, rows.Rows = r.columns, append(rows.Rows, r.cells)
		}
	}
	return rows
}
