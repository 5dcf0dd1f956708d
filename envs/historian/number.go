package historian

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// number is a cell's value, with what its spelling says about the file's decimal mark.
type number struct {
	value float64
	text  string
	// mark is the decimal mark that gives this value, or 0 if either does.
	mark byte
	// doubtful says that the mark could also group thousands, as in 1,234.
	doubtful bool
}

var (
	// Spaces and apostrophes only ever group digits.
	grouped   = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:(?:[ '’\x{a0}\x{202f}]\d{3})+(?:[.,]\d*)?|(?:,\d{3})+(?:\.\d*)?|(?:\.\d{3})+(?:,\d*)?)$`)
	ungrouped = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")
)

// isWord says that a cell holds no number, nor a misspelt one: Bad, #DIV/0! or [-11059] No Good Data.
func isWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) || first == '#' || first == '[' || !strings.ContainsFunc(text, unicode.IsDigit)
}

// parseNumber gives NaN for a word, and for what it cannot read.
func parseNumber(text string) (n number, ok bool) {
	n = number{value: math.NaN(), text: text}
	if isWord(text) {
		return n, true
	}
	if rest, negative := strings.CutPrefix(text, "−"); negative {
		text = "-" + rest
	}
	last := strings.LastIndexAny(text, ".,")
	if last >= 0 {
		n.mark = text[last]
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	switch digits := strings.TrimLeft(text, "+-"); {
	case strings.ContainsAny(text, "_xX"): // Go's own spellings
		return n, false
	case err == nil:
		n.doubtful = last == len(text)-4 && len(digits) >= 5 && len(digits) <= 7 && digits[0] != '0' && !strings.ContainsAny(text, "eE")
	case !grouped.MatchString(text):
		return n, false
	default:
		if last >= 0 && strings.IndexByte(text, n.mark) < last {
			n.mark = otherMark(n.mark)
		}
		text = strings.ReplaceAll(ungrouped.Replace(text), string(otherMark(n.mark)), "")
		if value, err = strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err != nil {
			return n, false
		}
	}
	n.value = value
	return n, true
}

func otherMark(mark byte) byte {
	if mark == ',' {
		return '.'
	}
	return ','
}

// numbers finds a file's decimal mark. Until then it keeps the places of the values that depend on it.
type numbers struct {
	// mark is 0 until something shows it, and shown says what did.
	mark  byte
	shown string
	// doubts lists, for the point and for the comma, the rows of each column that took it for the decimal mark.
	doubts map[doubt]*[]int32
	// first describes the first doubtful number with each mark.
	first map[byte]string
}

type doubt struct {
	column *[]float64
	mark   byte
}

func newNumbers(format Format) (*numbers, error) {
	mark, known := map[string]byte{"": 0, "point": '.', ".": '.', "comma": ',', ",": ','}[format.Decimal]
	if !known {
		return nil, fmt.Errorf("decimal is %.40q, and must be point or comma", format.Decimal)
	}
	return &numbers{mark: mark, shown: "the setting decimal", doubts: map[doubt]*[]int32{}, first: map[byte]string{}}, nil
}

// append adds a number to a column.
func (s *numbers) append(column *[]float64, n number, line int) error {
	switch {
	case n.mark == 0 || n.mark == s.mark:
	case n.doubtful:
		key := doubt{column, n.mark}
		if s.doubts[key] == nil {
			s.doubts[key] = new([]int32)
		}
		if *s.doubts[key] = append(*s.doubts[key], int32(len(*column))); s.first[n.mark] == "" {
			s.first[n.mark] = fmt.Sprintf("line %d: %q", line, n.text)
		}
	case s.mark == 0:
		s.mark, s.shown = n.mark, fmt.Sprintf("%.40q in line %d", n.text, line)
	default:
		return fmt.Errorf("%.40q has another decimal mark than %s", n.text, s.shown)
	}
	*column = append(*column, n.value)
	return nil
}

// settle corrects the values whose mark turned out to group thousands. Between commas, a point is the decimal mark.
func (s *numbers) settle(delimiter rune) error {
	for _, mark := range []byte(",.") {
		if s.mark == 0 && s.first[mark] != "" {
			if mark == '.' && delimiter == ',' {
				return nil
			}
			return fmt.Errorf("%s may have three decimals or be in the thousands: set decimal to point or comma", s.first[mark])
		}
	}
	for key, rows := range s.doubts {
		for i := 0; key.mark != s.mark && i < len(*rows); i++ {
			x := &(*key.column)[(*rows)[i]]
			*x = math.Round(*x * 1000)
		}
	}
	return nil
}
