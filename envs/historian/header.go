package historian

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/text/spelling"
)

// The header must be among the first mostAbove lines, and within the opening bytes.
const mostAbove, opening = 200, 1 << 20

var (
	unitInBrackets = regexp.MustCompile(`\s*(\([^()]*\)|\[[^\[\]]*\])\s*$`)
	punctuation    = regexp.MustCompile(`[^\pL\pN]+`)
	// timeHeadings are as [plain] writes them. A date and a time of day may have a column each.
	timeHeadings = [][]string{{"timestamp"}, {"time_stamp"}, {"datetime"}, {"date_time"}, {"date", "time"}, {"time"}, {"date"}}
)

// header says where a file's columns are.
type header struct {
	delimiter rune
	// line is its own, end the offset of the next, and width the number of its cells.
	line, end, width int
	// places are those of the wanted columns, and times those of the time's parts.
	places, times []int
	// timeUnit is that in the time's heading, if it is a known one.
	timeUnit string
}

func (h header) rows(r io.Reader) *csv.Reader {
	rows := csv.NewReader(r)
	rows.Comma, rows.FieldsPerRecord, rows.ReuseRecord, rows.TrimLeadingSpace = h.delimiter, -1, true, h.delimiter != '\t'
	return rows
}

func plain(heading string) string {
	return strings.Trim(punctuation.ReplaceAllString(strings.ToLower(heading), "_"), "_")
}

// spellings are the ways to compare a name with a heading, the strictest first.
var spellings = []func(string) string{strings.TrimSpace, plain, func(s string) string { return plain(unitInBrackets.ReplaceAllString(s, "")) }}

// headings holds a row's cells in each spelling.
type headings [][]string

func spelled(cells []string) headings {
	all := make(headings, len(spellings))
	for i, spell := range spellings {
		for _, c := range cells {
			all[i] = append(all[i], spell(c))
		}
	}
	return all
}

// find returns the places of the headings that match a name best.
func (all headings) find(name string) (places []int) {
	// A name that has a unit wants that one.
	for i, wanted := range []string{strings.TrimSpace(name), plain(name), plain(name)} {
		for place, heading := range all[i] {
			if heading == wanted && heading != "" {
				places = append(places, place)
			}
		}
		if places != nil {
			break
		}
	}
	return places
}

// findHeader takes the first row with all the names. Its error speaks of the row that has most.
func findHeader(text string, names []string, time string) (header, error) {
	if strings.HasPrefix(text, "PK\x03\x04") || strings.ContainsRune(text[:min(len(text), 1024)], 0) {
		return header{}, errors.New("it is not text in UTF-8, or in UTF-16 with a byte-order mark: save it as CSV")
	}
	wanted := slices.Clone(names)
	if time != "" {
		wanted = append(wanted, time)
	}
	var best header
	var bestCells headings
	most, offset, line := -1, 0, 1
	for ; offset < len(text) && line <= mostAbove && most < len(wanted); line++ {
		for _, delimiter := range ";\t,|" {
			h := header{delimiter: delimiter}
			rows := h.rows(strings.NewReader(text[offset:]))
			cells, err := rows.Read()
			if err != nil {
				continue
			}
			h.end, h.width = offset+int(rows.InputOffset()), len(cells)
			h.line = line + strings.Count(text[offset:h.end-1], "\n")
			all, found := spelled(cells), 0
			for _, name := range wanted {
				found += min(len(all.find(name)), 1)
			}
			if found > most || found == most && h.width > best.width {
				best, bestCells, most = h, all, found
			}
		}
		offset += strings.IndexByte(text[offset:]+"\n", '\n') + 1
	}
	if most < 0 {
		return best, errors.New("it has no rows")
	}
	err := best.place(bestCells, wanted, len(names))
	if best.times != nil {
		if unit := plain(unitInBrackets.FindString(bestCells[0][best.times[0]])); timeUnits[unit] > 0 {
			best.timeUnit = unit
		}
	}
	return best, err
}

// place finds the wanted columns, of which any beyond so many is the time.
func (h *header) place(all headings, wanted []string, values int) error {
	for _, name := range wanted {
		switch places := all.find(name); len(places) {
		case 0:
			return fmt.Errorf("line %d has the columns %.300s, and none is called %q%s", h.line, fmt.Sprintf("%q", all[0]), name, spelling.Hint(name, all[0]))
		case 1:
			h.places = append(h.places, places[0])
		default:
			return fmt.Errorf("line %d: the columns %d and %d are both called %q", h.line, places[0]+1, places[1]+1, name)
		}
	}
	if len(wanted) > values {
		h.places, h.times = h.places[:values], h.places[values:]
		return nil
	}
	for _, parts := range timeHeadings {
		var places []int
		for _, part := range parts {
			if found := all.find(part); found != nil {
				places = append(places, found[0])
			}
		}
		if len(places) == len(parts) {
			h.times = places
			break
		}
	}
	return nil
}

// findDates looks in the first row for the time, if no heading names it. The time of day may follow its date.
func (h *header) findDates(cells []string) {
	for i := 0; i < len(cells) && h.times == nil; i++ {
		if m, ok := parseMoment(cell(cells, i)); ok && !slices.Contains(h.places, i) {
			h.times = []int{i}
			if next, ok := parseMoment(cell(cells, i+1)); ok && !m.timed && !next.dated {
				h.times = append(h.times, i+1)
			}
		}
	}
}

// when returns the text of a row's time.
func (h *header) when(cells []string) string {
	switch len(h.times) {
	case 0:
		return ""
	case 1:
		return cell(cells, h.times[0])
	}
	return strings.TrimSpace(cell(cells, h.times[0]) + " " + cell(cells, h.times[1]))
}
