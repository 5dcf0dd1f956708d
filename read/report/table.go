package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/table"
)

// Table is shown in the page, and written as CSV and LaTeX.
type Table struct {
	// Name is that of its files, without the extension.
	Name, Title, Note string
	// Rows all have the same columns, and there is at least one.
	Rows [][]Cell
	// Folded tables are closed when the page opens.
	Folded bool
	// naming counts the first columns that it takes to name a row, if that is more than one.
	naming int
}

// Cell has rounded text for people, and exact fields for programs.
type Cell struct {
	// Column is empty for a cell that only the CSV has.
	Column, Text    string
	Numeric, Strong bool
	// tied says that a split must not part the column from the one before.
	tied   bool
	fields []field
}

// Long says that the cell has text for which a narrow page may lack room, and which may break anywhere.
func (c Cell) Long() bool { return !c.Numeric && len(c.Text) > longText }

// LongColumn is [Cell.Long] for the name of its column.
func (c Cell) LongColumn() bool { return len(c.Column) > longText && !strings.Contains(c.Column, " ") }

const longText = 14

// field has nil for no value.
type field struct {
	key   string
	value any
}

const absent = "–"

// mostShownRows keeps a page light. Its files have all rows.
const mostShownRows = 1000

// Shown returns the rows for a page, without the cells that only the CSV has.
func (t Table) Shown() [][]Cell { return t.visible(min(len(t.Rows), mostShownRows)) }

func (t Table) visible(n int) [][]Cell {
	rows := make([][]Cell, n)
	for i := range rows {
		for _, c := range t.Rows[i] {
			if c.Column != "" {
				rows[i] = append(rows[i], c)
			}
		}
	}
	return rows
}

func textCell(column, key, text string) Cell {
	return Cell{Column: column, Text: text, fields: []field{{key, text}}}
}

func truthCell(column, key string, truth bool) Cell {
	c := Cell{Column: column, Text: "no", fields: []field{{key, truth}}}
	if truth {
		c.Text = "yes"
	}
	return c
}

// exact returns a field's value for a number, with whole ones kept from being written as 1e+06.
func exact(x float64) any {
	if math.IsInf(x, 0) {
		return nil
	}
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return int64(x)
	}
	return x
}

func inFull(x float64) string { return fmt.Sprint(exact(x)) }

// numberCell is empty if x is nil.
func numberCell(column, key string, x *float64, spell func(float64) string) Cell {
	if x == nil {
		return Cell{Column: column, Text: absent, Numeric: true, fields: []field{{key, nil}}}
	}
	return Cell{Column: column, Text: spell(*x), Numeric: true, fields: []field{{key, exact(*x)}}}
}

func countCell(column, key string, n int) Cell {
	return numberCell(column, key, new(float64(n)), whole)
}

// estimateCell leaves out the interval of a single trial, which would claim certainty.
func estimateCell(column, key string, e stats.Estimate, trials int, spell func(float64) string) Cell {
	c := numberCell(column, key, &e.Value, spell)
	c.fields = append(c.fields, field{key + "_low", nil}, field{key + "_high", nil})
	if trials > 1 {
		c.Text += fmt.Sprintf(" [%s, %s]", spell(e.Low), spell(e.High))
		c.fields[1].value, c.fields[2].value = exact(e.Low), exact(e.High)
	}
	return c
}

// meanCell has the mean and the standard deviation of any number of values.
func meanCell(column, key string, values []float64, spell func(float64) string) Cell {
	c := Cell{Column: column, Text: absent, Numeric: true, fields: []field{{key + "_mean", nil}, {key + "_sd", nil}}}
	if len(values) == 0 {
		return c
	}
	mean, sd := stats.MeanSD(values)
	c.Text, c.fields[0].value = spell(mean), exact(mean)
	if len(values) > 1 {
		c.Text, c.fields[1].value = c.Text+" ± "+spell(sd), exact(sd)
	}
	return c
}

func (t Table) csv() ([]byte, error) {
	var sheet table.Table
	for i, row := range t.Rows {
		var values []any
		for _, c := range row {
			for _, f := range c.fields {
				if values = append(values, f.value); i == 0 {
					sheet.Columns = append(sheet.Columns, f.key)
				}
			}
		}
		sheet.Add(values...)
	}
	return csvFile(t.Name, sheet).Content()
}

// Plain returns the table as a terminal shows it.
func (t Table) Plain() (plain table.Table) {
	for i, row := range t.visible(len(t.Rows)) {
		var texts []any
		for _, c := range row {
			if texts = append(texts, c.Text); i == 0 {
				plain.Columns = append(plain.Columns, c.Column)
			}
		}
		plain.Add(texts...)
	}
	return plain
}
