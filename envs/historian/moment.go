package historian

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const hour, day = 3600, 24 * 3600

// moment is a date, a time of day, or both.
type moment struct {
	dated, timed bool
	// days counts from 1970 if the day comes before the month, and if after. It is NaN where that gives no date.
	days [2]float64
	// seconds count from midnight, in UTC if the text has a zone.
	seconds float64
}

var (
	timeOfDay = regexp.MustCompile(`(?i)^(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?[\s\x{a0}\x{202f}]*([ap]\.?m\.?)?\s*(?:[a-z]{1,4})?\s*(?:([-+])(\d\d):?(\d\d)?)?$`)
	dateParts = regexp.MustCompile(`\d+|\pL{3,}`)
)

// splitMoment returns the text of the date, and that of the time of day. Either may be empty.
func splitMoment(text string) (date, clock string) {
	colon := strings.IndexByte(text, ':')
	if colon < 0 {
		return text, ""
	}
	start := len(strings.TrimRight(text[:colon], "0123456789"))
	return text[:start], text[start:]
}

func parseMoment(text string) (m moment, ok bool) {
	date, clock := splitMoment(text)
	return m, text != "" && m.setDate(date) && m.setTime(clock)
}

func (m *moment) setTime(text string) bool {
	if m.timed, m.seconds = text != "", 0; !m.timed {
		return true
	}
	parts := timeOfDay.FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	value := func(i int) float64 {
		x, _ := strconv.ParseFloat(strings.Replace(parts[i], ",", ".", 1), 64) // A part that is left out is 0.
		return x
	}
	hours, zone := value(1), 60*(float64(60*value(6))+value(7))
	if half := strings.ToLower(parts[4]); half != "" {
		if hours = math.Mod(hours, 12); half[0] == 'p' {
			hours += 12
		}
	}
	if parts[5] == "-" {
		zone = -zone
	}
	m.seconds = float64(hours*hour) + float64(60*value(2)) + value(3) - zone
	return value(2) < 60 && value(3) < 61
}

// setDate reads a year, a month and a day. The year comes first if it has four digits, and else last.
func (m *moment) setDate(text string) bool {
	if m.dated, m.days = text != "", [2]float64{}; !m.dated {
		return true
	}
	var numbers []int
	named, yearFirst := 0, false
	for _, part := range dateParts.FindAllString(text, 6) {
		if n, err := strconv.Atoi(part); err == nil {
			yearFirst, numbers = yearFirst || numbers == nil && len(part) == 4, append(numbers, n)
		} else if month, err := time.Parse("Jan", part[:3]); err == nil {
			named = int(month.Month())
		}
	}
	switch {
	case named > 0 && len(numbers) == 2 && yearFirst:
		m.days = both(daysTo(numbers[0], named, numbers[1]))
	case named > 0 && len(numbers) == 2:
		m.days = both(daysTo(numbers[1], named, numbers[0]))
	case named > 0 || len(numbers) != 3:
		return false
	case yearFirst:
		m.days = both(daysTo(numbers[0], numbers[1], numbers[2]))
	default:
		m.days = [2]float64{daysTo(numbers[2], numbers[1], numbers[0]), daysTo(numbers[2], numbers[0], numbers[1])}
	}
	return !math.IsNaN(m.days[0]) || !math.IsNaN(m.days[1])
}

func both(days float64) [2]float64 { return [2]float64{days, days} }

func daysTo(year, month, dayOfMonth int) float64 {
	if year < 100 {
		year += 2000
	}
	t := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	if year < 1900 || year > 9999 || int(t.Month()) != month || t.Day() != dayOfMonth {
		return math.NaN()
	}
	return float64(t.Unix() / day)
}
