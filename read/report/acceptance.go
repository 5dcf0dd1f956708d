package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment/acceptance"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report/chart"
)

// Acceptance makes the report of a controller's test. Its facts say what was tested.
func Acceptance(title string, c export.Controller, test *acceptance.Test, facts []Fact) (*Report, error) {
	r := &Report{Title: title, Batches: []Batch{{Name: title, Facts: facts}}}
	b := tester{&builder{report: r, taken: namer{}}, test}
	findings := test.Findings()
	section := Section{ID: "test", Title: "Acceptance test", Answer: findings[0], Findings: findings[1:], Caveats: []string{
		"It shows these points and seeds on this simulator. More episodes would find worse cases.",
	}}
	for _, part := range []Part{b.gridPart(), b.worstPart(), b.rangesPart(c)} {
		if len(part.Figures)+len(part.Tables) > 0 {
			part.ID = slug(part.Title)
			section.Parts = append(section.Parts, part)
		}
	}
	r.Sections = []Section{section}
	return r, b.err
}

// tester makes the parts on an acceptance test.
type tester struct {
	*builder
	test *acceptance.Test
}

var meanings = map[acceptance.Kind]struct{ title, unit, caption string }{
	acceptance.Score:        {"Score", "", "The sum of an episode's rewards. Higher is better."},
	acceptance.Offset:       {"Offset", "", "The mean error in the last fifth of the time that a set point was held."},
	acceptance.Overshoot:    {"Overshoot", "", "How far the measurement went past its set point."},
	acceptance.Settling:     {"Settling time", "steps", "From a change of the set point until the error stayed within its band, or else until the next change."},
	acceptance.ActionTravel: {"Travel", "", "The action's mean change in a step."},
}

func (b tester) gridPart() Part {
	p := Part{Title: "At each point"}
	if len(b.test.Points) > 1 {
		for _, column := range acceptance.CountColumns {
			if b.test.Occurs(column) {
				b.drawCount(&p, column)
			}
		}
		drawn := map[acceptance.Kind]int{}
		for _, figure := range b.test.Gauge.Figures() {
			if drawn[figure.Kind]++; drawn[figure.Kind] <= mostTraces && figure.Kind != acceptance.Unsettled {
				b.drawFigure(&p, figure)
			}
		}
	}
	means := fromPlain("means", "Means", b.test.Brief())
	means.Note = "Failures, violations, early ends, bad inputs and unsettled count episodes. The outcome is the controller's against the baseline, on the same seeds."
	all := fromPlain("points", "All figures, with each point's worst cases and their seeds", b.test.Table())
	all.Folded = true
	b.tabulate(&p, means, all)
	return p
}

func (b tester) drawCount(p *Part, column string) {
	name := strings.ReplaceAll(column, "_", " ")
	b.drawOverGrid(p, column, capital(name), "episodes", "The ring marks the controller's most.", 1, func(side acceptance.Side) (x, worst float64, ok bool) {
		x = float64(side.Counts()[column])
		return x, x, true
	})
}

func (b tester) drawFigure(p *Part, figure acceptance.Figure) {
	meaning, worse := meanings[figure.Kind], 1.0
	if figure.Kind == acceptance.Score {
		worse = -1
	}
	axis := withUnit(strings.ToLower(meaning.title), cmp.Or(meaning.unit, b.test.Gauge.Unit(figure.Of)))
	caption := meaning.caption + " A mark is the mean, and its bar runs to the worst episode. The ring marks the controller's worst mean."
	b.drawOverGrid(p, figure.String(), meaning.title+when(figure.Of != "", " of "+figure.Of), axis, caption, worse, func(side acceptance.Side) (x, worst float64, ok bool) {
		s, ok := side.Figures[figure]
		worst = *cmp.Or(s.Worst.Value, &s.Mean)
		return s.Mean, worst, ok && side.Value != nil && drawable(worst)
	})
}

// drawOverGrid rings the controller's point at which the value times worse is the highest.
func (b tester) drawOverGrid(p *Part, name, title, axis, caption string, worse float64, of func(acceptance.Side) (x, worst float64, ok bool)) {
	var values []string
	all := make([]chart.Series, len(b.test.Worst))
	data := table.Table{Columns: slices.Concat(b.test.Grid.Keys, []string{"controller", "value", "worst"})}
	for i, point := range b.test.Points {
		values = append(values, fmt.Sprintf("%.40s", strings.Join(b.test.Grid.Points[i].Values, ", ")))
		for n, side := range point.Sides {
			s := &all[n]
			s.Label, s.Style = side.Name, chart.Nth(n)
			if x, worst, ok := of(side); ok {
				s.X, s.Y, s.Low, s.High = append(s.X, float64(i)), append(s.Y, x), append(s.Low, min(x, worst)), append(s.High, max(x, worst))
				data.Add(append(b.test.ValuesAt(i), side.Name, exact(x), exact(worst))...)
			}
		}
	}
	if own := all[0].Y; len(own) > 0 {
		ringed := slices.Index(own, slices.MaxFunc(own, func(x, y float64) int { return cmp.Compare(worse*x, worse*y) }))
		axes := chart.Axes{X: strings.Join(b.test.Grid.Labels(), ", "), Y: axis}
		b.draw(p, name, title, caption, chart.Sweep(axes, values, b.test.Grid.Run(), chart.Mark{Point: ringed}, all), data)
	}
}

// worstPart draws each episode once, however many figures it is the controller's worst in.
func (b tester) worstPart() Part {
	p := Part{Title: "Worst cases"}
	var cases []acceptance.Case
	var worstIn [][]string
	for _, figure := range b.test.Gauge.Figures() {
		c, ok := b.test.Worst[0][figure]
		if !ok || c.Traces[0] == nil || figure.Kind == acceptance.Unsettled || figure.Kind == acceptance.ActionTravel {
			continue
		}
		i := slices.IndexFunc(cases, func(other acceptance.Case) bool { return other.Point == c.Point && other.Seed == c.Seed })
		if i < 0 {
			i, cases, worstIn = len(cases), append(cases, c), append(worstIn, nil)
		}
		worstIn[i] = append(worstIn[i], b.test.ShortName(figure))
	}
	for i, c := range cases[:min(len(cases), mostTraces)] {
		b.drawCase(&p, c, "Worst "+strings.Join(worstIn[i], ", "))
	}
	cells := fromPlain("worst-cases", "The worst episode of all, for each figure", b.test.WorstCases())
	cells.Note = `To play one again, give "evaluate" its point with --set, its seed with --episode-seed, and a file with --trace.`
	b.tabulate(&p, cells)
	return p
}

func (b tester) drawCase(p *Part, c acceptance.Case, title string) {
	where := b.test.Grid.Describe(c.Point)
	e := episode{title: title + ": ", caption: fmt.Sprintf("Seed %d%s", c.Seed, when(where != "", " at "+where)), unit: b.test.Gauge.Unit}
	for n, trace := range c.Traces {
		if trace != nil {
			e.plays = append(e.plays, play{[]evolve.FixedPolicy{"", evolve.Baseline}[n], trace})
		}
	}
	for _, loop := range firstOf(b.test.Gauge.Loops, mostTraces) {
		b.drawLoop(p, loop, e)
	}
	for _, action := range firstOf(c.Traces[0].Actions, mostTraces) {
		b.drawTrace(p, evolve.Series{Name: "action." + action.Name, Values: action.Values}, e)
	}
}

func (b tester) rangesPart(c export.Controller) Part {
	p := Part{Title: "The inputs that it knows"}
	accepted := c.Trained.Accepted()
	if accepted == nil {
		return p
	}
	rows := table.Table{Columns: []string{"input", "trained from", "trained to", "read from", "read to"}}
	for i, name := range b.test.Gauge.Observations {
		rows.Add(withUnit(name, b.test.Gauge.Unit(name)), c.Trained.Low[i], c.Trained.High[i], accepted.Low[i], accepted.High[i])
	}
	ranges := fromPlain("ranges", "Ranges", rows)
	ranges.Note = "In place of a value outside the last two, the controller reads that input's last good one, and counts a bad input."
	b.tabulate(&p, ranges)
	return p
}

// fromPlain returns a terminal's table for a page.
func fromPlain(name, title string, plain table.Table) Table {
	t, texts := Table{Name: name, Title: title}, map[int]bool{}
	for _, row := range plain.Rows {
		for i, value := range row {
			if _, isText := value.(string); isText {
				texts[i] = true
			}
		}
	}
	for _, row := range plain.Rows {
		cells := make([]Cell, len(row))
		for i, value := range row {
			cells[i] = Cell{Column: plain.Columns[i], Text: absent, Numeric: !texts[i], fields: []field{{plain.Columns[i], value}}}
			if value != nil {
				cells[i].Text = table.ForPeople(value)
			}
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}
