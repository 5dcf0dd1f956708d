// Package historian reads columns of numbers from a CSV file, as process historians and spreadsheets save them.
//
// The header is the first row that has all the wanted names, and that also decides the delimiter. So a
// title above it does no harm. A word in place of a value, such as Bad, is a missing value. Whatever
// could be read in two ways is an error that names the line.
package historian

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxValues bounds the rows of a table times its columns, of which the time is one.
const MaxValues = 40_000_000

// Format settles what a file leaves open. Its zero value suits most files.
type Format struct {
	Time     string    `json:"time,omitempty" help:"the column with each row's time; by default one that is called so, or holds dates"`
	TimeUnit string    `json:"time_unit,omitempty" help:"s, min, h or d: the unit of times that are plain numbers; by default that in their heading's brackets, or s"`
	Decimal  string    `json:"decimal,omitempty" help:"point or comma: the decimal mark, if the numbers do not show it"`
	Missing  []float64 `json:"missing,omitempty" help:"numbers that stand for a missing value, such as -9999"`
}

// Table holds some columns of a file, with the oldest row first.
type Table struct {
	// Columns are in the order of the names that were asked for. A missing value is NaN.
	Columns [][]float64
	// Times is nil if the file has none. Dates and clock times become seconds from the first row, and
	// plain numbers become seconds. They fall only where clocks were put back, or a count begins again.
	Times []float64
	// Lines holds each row's line in the file.
	Lines []int32
}

// Read returns the named columns. A name matches a heading in any case, with underscores for its
// spaces and punctuation, and without a unit in brackets.
func Read(r io.Reader, names []string, format Format) (*Table, error) {
	numbers, err := newNumbers(format)
	if err != nil {
		return nil, err
	}
	text := transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), &lineEnds{}))
	start, err := io.ReadAll(io.LimitReader(text, opening))
	if err != nil {
		return nil, err
	}
	h, err := findHeader(string(start), names, format.Time)
	if err != nil {
		return nil, err
	}
	b := body{header: h, names: names, numbers: numbers, Table: Table{Columns: make([][]float64, len(names))}, values: make([]number, len(names))}
	if err := b.read(h.rows(io.MultiReader(bytes.NewReader(start[h.end:]), text))); err != nil {
		return nil, err
	}
	return &b.Table, b.finish(format)
}

// body gathers the rows below a header.
type body struct {
	header
	Table
	names   []string
	numbers *numbers
	clock   clock
	// values is the row that is being read.
	values []number
}

func (b *body) read(rows *csv.Reader) error {
	for {
		cells, err := rows.Read()
		if err == io.EOF {
			return nil
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w", b.line+bad.StartLine, bad.Err)
		} else if err != nil {
			return err
		}
		line, _ := rows.FieldPos(0)
		if err := b.add(cells, b.line+line); err != nil {
			return fmt.Errorf("line %d: %w", b.line+line, err)
		}
	}
}

func cell(cells []string, i int) string {
	if i >= len(cells) {
		return ""
	}
	return strings.TrimSpace(cells[i])
}

func (b *body) add(cells []string, line int) error {
	var wrong error
	found := false
	for i, place := range b.places {
		var ok bool
		if b.values[i], ok = parseNumber(cell(cells, place)); !ok && wrong == nil {
			wrong = fmt.Errorf("%.40q in the column %q is not a number", cell(cells, place), b.names[i])
		}
		found = found || !math.IsNaN(b.values[i].value)
	}
	if found && b.Lines == nil {
		b.findDates(cells)
	}
	when := b.when(cells)
	switch {
	case strings.HasPrefix(cell(cells, 0), "#") && b.times != nil && !slices.Contains(b.places, 0), !found && b.Lines == nil:
		return nil // a comment, or the units
	case !found && b.times != nil && (wrong == nil || !b.clock.reads(when)):
		return nil // The times show that rows are missing.
	case found && b.times != nil && isWord(when) && !b.clock.reads(when):
		return nil // totals
	case wrong != nil:
		return wrong
	case found && (filled(cells) > b.width || len(cells) <= slices.Max(b.places)):
		return fmt.Errorf("it has %d cells, and the header in line %d has %d", len(cells), b.line, b.width)
	case (len(b.Lines)+1)*(len(b.names)+1) > MaxValues:
		return fmt.Errorf("the limit is %d values, which is %d rows of these columns", MaxValues, len(b.Lines))
	}
	if b.times != nil {
		if err := b.clock.add(when, line, b.numbers); err != nil {
			return err
		}
	}
	for i, n := range b.values {
		if err := b.numbers.append(&b.Columns[i], n, line); err != nil {
			return err
		}
	}
	b.Lines = append(b.Lines, int32(line))
	return nil
}

// filled counts the cells up to the last that is not empty.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && cell(cells, n-1) == "" {
		n--
	}
	return n
}

func (b *body) finish(format Format) error {
	if b.Lines == nil {
		return fmt.Errorf("no row below the header in line %d has a number", b.line)
	}
	if err := b.numbers.settle(b.delimiter); err != nil {
		return err
	}
	for i, column := range b.Columns {
		for row, x := range column {
			if slices.Contains(format.Missing, x) {
				column[row] = math.NaN()
			}
		}
		if !slices.ContainsFunc(column, func(x float64) bool { return !math.IsNaN(x) }) {
			return fmt.Errorf("the column %q has no number, from line %d on", b.names[i], b.Lines[0])
		}
	}
	if b.times == nil {
		return nil
	}
	if err := b.clock.convert(cmp.Or(format.TimeUnit, b.timeUnit), b.Lines[0]); err != nil {
		return err
	}
	b.Times = b.clock.times()
	return b.order()
}

// lineEnds turns each CR and CRLF into an LF. It also refuses a line so long that it would fill the memory.
type lineEnds struct {
	afterReturn bool
	length      int
}

// Reset implements [transform.Transformer].
func (l *lineEnds) Reset() { *l = lineEnds{} }

// Transform implements [transform.Transformer].
func (l *lineEnds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		c, skipped := src[read], src[read] == '\n' && l.afterReturn
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		if l.length++; l.length > opening {
			return written, read, fmt.Errorf("a line is longer than %d MiB", opening>>20)
		}
		if l.afterReturn = c == '\r'; c == '\r' || c == '\n' {
			c, l.length = '\n', 0
		}
		if !skipped {
			dst[written], written = c, written+1
		}
	}
	return written, read, nil
}
