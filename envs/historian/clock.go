package historian

import (
	"fmt"
	"math"
	"slices"
)

// clock gathers the rows' times, which are all plain numbers or all moments.
type clock struct {
	numbers []float64
	// seconds count from the first row, if days come before months and if after. An order that some date rules out is nil.
	seconds     [2][]float64
	first, last moment
	// date is the text of the last one, which most rows repeat.
	date string
}

// reads says whether a text is a time of any kind.
func (c *clock) reads(text string) bool {
	n, _ := parseNumber(text)
	_, ok := parseMoment(text)
	return ok || !math.IsNaN(n.value)
}

func (c *clock) add(text string, line int, numbers *numbers) error {
	rows := max(len(c.seconds[0]), len(c.seconds[1]))
	if rows == 0 {
		if n, _ := parseNumber(text); !math.IsNaN(n.value) {
			return numbers.append(&c.numbers, n, line)
		}
	}
	m := c.last
	date, clock := splitMoment(text)
	if c.numbers != nil || date != c.date && !m.setDate(date) || !m.setTime(clock) || rows > 0 && m.dated != c.first.dated {
		return fmt.Errorf("%.40q is not a time like 2026-03-28 14:05:00 or 3600, or not like those above it", text)
	}
	switch passed := m.seconds - c.last.seconds; {
	case rows == 0:
		c.first = m
	case !m.dated && math.Abs(passed) > day/2: // midnight
		m.days = both(m.days[0] - math.Copysign(1, passed))
	}
	for order, days := range m.days {
		if math.IsNaN(days) || len(c.seconds[order]) < rows {
			c.seconds[order] = nil
		} else {
			c.seconds[order] = append(c.seconds[order], float64((days-c.first.days[order])*day)+(m.seconds-c.first.seconds))
		}
	}
	if c.last, c.date = m, date; c.seconds[0] == nil && c.seconds[1] == nil {
		return fmt.Errorf("%.40q has its day and month in another order than a date above it", text)
	}
	return nil
}

// timeUnits holds the seconds in each.
var timeUnits = map[string]float64{"ms": 1e-3, "s": 1, "sec": 1, "seconds": 1, "min": 60, "minutes": 60, "h": hour, "hr": hour, "hours": hour, "d": day, "days": day}

// convert turns plain numbers into seconds. Spreadsheets count days from 1900, and so look like a fast count of seconds.
func (c *clock) convert(unit string, firstLine int32) error {
	n := len(c.numbers)
	switch {
	case unit == "" && n > 1 && c.numbers[0] > 25_000 && c.numbers[0] < 75_000 && math.Abs(c.numbers[n-1]-c.numbers[0]) < float64(n-1)/2:
		return fmt.Errorf("line %d: the time %v may be a spreadsheet's count of days: set time_unit to d or s", firstLine, c.numbers[0])
	case unit == "":
		return nil
	case timeUnits[unit] == 0:
		return fmt.Errorf("time_unit is %.40q, and must be s, min, h or d", unit)
	}
	for i := range c.numbers {
		c.numbers[i] *= timeUnits[unit]
	}
	return nil
}

// times takes the order of day and month under which the times move least. The other turns a midnight into a month.
func (c *clock) times() []float64 {
	best, least := c.numbers, math.Inf(1)
	for _, times := range c.seconds {
		travel := 0.0
		for i := 1; i < len(times); i++ {
			travel += math.Abs(times[i] - times[i-1])
		}
		if times != nil && travel < least {
			best, least = times, travel
		}
	}
	return best
}

// order turns a table round if its newest row comes first, and refuses one that is in no order.
func (b *body) order() error {
	rises, dated := 0, b.clock.numbers == nil
	for i := 1; i < len(b.Times); i++ {
		if b.Times[i] > b.Times[i-1] {
			rises++
		} else if b.Times[i] < b.Times[i-1] {
			rises--
		}
	}
	if rises < 0 {
		slices.Reverse(b.Lines)
		for _, column := range append(slices.Clone(b.Columns), b.Times) {
			slices.Reverse(column)
		}
		for i := len(b.Times) - 1; i >= 0 && dated; i-- {
			b.Times[i] -= b.Times[0]
		}
	}
	putBack := math.Inf(-1)
	for i := 1; i < len(b.Times); i++ {
		// Clocks are put back by an hour, once a year. A count of seconds may begin again with another run.
		switch back := b.Times[i-1] - b.Times[i]; {
		case back <= 0 || !dated && b.Times[i] == b.Times[0]:
		case dated && back <= hour && b.Times[i] > putBack+day:
			putBack = b.Times[i]
		default:
			return fmt.Errorf("line %d: its time is earlier than that in line %d: sort the rows by time", b.Lines[i], b.Lines[i-1])
		}
	}
	return nil
}
