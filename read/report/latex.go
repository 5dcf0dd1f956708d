package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evolane/evolane/read/report/chart"
)

// Lengths are in points, for \footnotesize in the article class at 10 pt, whose page is the smallest in common use.
const (
	pageWidth   = 345.0
	pageLines   = 48
	columnGap   = 6.0
	widestLabel = 110.0
)

// latexWidth is a little more than text takes. Each letter counts as the widest of its kind.
func latexWidth(text string) (points float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("il,[]'", r):
			points += 2.4
		case strings.ContainsRune("fj.- ", r):
			points += 2.9
		case strings.ContainsRune("rst:;()", r):
			points += 3.4
		case strings.ContainsRune("cez", r):
			points += 3.8
		case strings.ContainsRune("ago", r) || unicode.IsDigit(r):
			points += 4.3
		case strings.ContainsRune("mw", r):
			points += 7.1
		case strings.ContainsRune("MW@%", r):
			points += 8.8
		case unicode.IsLower(r) && r < utf8.RuneSelf:
			points += 4.8
		case r >= utf8.RuneSelf && strings.Contains(latexLetter(r), `\Umathchar`):
			points += 40
		default:
			points += 7
		}
	}
	return points
}

// latexLines spells a cell in lines that fit a width.
func latexLines(c Cell, room float64) []string {
	lines := chart.Wrap(c.Text, func(line string) bool { return latexWidth(line) <= room })
	for i, line := range lines {
		if lines[i] = latexText(line); c.Strong {
			lines[i] = `\textbf{` + lines[i] + "}"
		}
	}
	return lines
}

// latexColumn has each cell's lines, the header's first.
type latexColumn struct {
	cells     [][]string
	width     float64
	alignment string
	tied      bool
}

func newLatexColumn(rows [][]Cell, i int) latexColumn {
	c, header := latexColumn{alignment: "l", tied: rows[0][i].tied}, rows[0][i].Column
	if rows[0][i].Numeric {
		c.alignment = "r"
	}
	for word := range strings.FieldsSeq(header) {
		c.width = max(c.width, latexWidth(word))
	}
	for _, row := range rows {
		c.width = max(c.width, latexWidth(row[i].Text))
	}
	c.width = min(c.width, widestLabel)
	c.cells = append(c.cells, latexLines(Cell{Text: header}, c.width))
	for _, row := range rows {
		c.cells = append(c.cells, latexLines(row[i], c.width))
	}
	return c
}

// latex returns one tabular, or several if one would not fit a page. Each then repeats the columns that name a row.
func (t Table) latex() ([]byte, error) {
	rows := t.visible(len(t.Rows))
	var columns []latexColumn
	for i := range rows[0] {
		columns = append(columns, newLatexColumn(rows, i))
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%% %s\n%% Needs \\usepackage{booktabs}.\n{\\footnotesize\\setlength{\\tabcolsep}{%gpt}%%\n", strings.Join(strings.Fields(t.Title+". "+t.Note), " "), columnGap/2)
	var tabulars []string
	for _, part := range splitColumns(columns, max(1, t.naming)) {
		for from := 1; from <= len(rows); {
			var tabular string
			tabular, from = latexTabular(part, from)
			tabulars = append(tabulars, tabular)
		}
	}
	out.WriteString(strings.Join(tabulars, "\\par\\bigskip\n") + "}\n")
	return out.Bytes(), nil
}

func splitColumns(columns []latexColumn, naming int) (parts [][]latexColumn) {
	fits := func(part []latexColumn) bool {
		width := 0.0
		for _, c := range part {
			width += c.width + columnGap
		}
		return width-columnGap <= pageWidth
	}
	part := columns[:naming:naming]
	for rest := columns[naming:]; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].tied {
			n++
		}
		if len(part) > naming && !fits(slices.Concat(part, rest[:n])) {
			parts, part = append(parts, part), columns[:naming:naming]
		}
		part, rest = append(part, rest[:n]...), rest[n:]
	}
	return append(parts, part)
}

// latexTabular writes the header and as many rows as fit a page, and returns the row after those.
func latexTabular(columns []latexColumn, from int) (_ string, next int) {
	var out strings.Builder
	var alignment string
	for _, c := range columns {
		alignment += c.alignment
	}
	fmt.Fprintf(&out, "\\noindent\\begin{tabular}{@{}%s@{}}\n\\toprule\n", alignment)
	lines := latexRow(columns, 0)
	lines = append(lines, `\midrule`)
	for next = from; next < len(columns[0].cells); next++ {
		row := latexRow(columns, next)
		if next > from && len(lines)+len(row) > pageLines {
			break
		}
		lines = append(lines, row...)
	}
	out.WriteString(strings.Join(lines, "\n") + "\n\\bottomrule\n\\end{tabular}%\n")
	return out.String(), next
}

// latexRow returns a line of the tabular for each line of a row's tallest cell.
func latexRow(columns []latexColumn, row int) (lines []string) {
	for n := 0; slices.ContainsFunc(columns, func(c latexColumn) bool { return n < len(c.cells[row]) }); n++ {
		texts := make([]string, len(columns))
		for i, c := range columns {
			if n < len(c.cells[row]) {
				texts[i] = c.cells[row][n]
			}
		}
		lines = append(lines, strings.Join(texts, " & ")+` \\`)
	}
	return lines
}
