package report

import (
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

var whole = chart.Fixed(0)

func capital(s string) string {
	if s == "y_max" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

func spellP(p float64) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return chart.Fixed(3)(p)
}

func pIs(p float64) string { return strings.Replace("p = "+spellP(p), "= <", "<", 1) }

// listOf joins labels, or counts them if they are too many for a sentence.
func listOf(labels []string) string {
	switch last := len(labels) - 1; {
	case last <= 0:
		return strings.Join(labels, "")
	case last > 4:
		return plural.Count(len(labels), "variant")
	default:
		return strings.Join(labels[:last], ", ") + " and " + labels[last]
	}
}

// spelling gives all of a measure's figures the same number of decimals.
func spelling(c study.Comparison) func(float64) string {
	if c.Key == study.Arrival {
		return spellReach
	}
	var all []float64
	for _, s := range c.Samples {
		all = append(all, s.Scores...)
	}
	if slices.ContainsFunc(all, func(x float64) bool { return math.Abs(x) >= 100 }) {
		return chart.Alike(4, all...)
	}
	return chart.Alike(3, all...)
}

// when returns the text if a condition holds, for [sentences].
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func present(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// sentences joins those that are not empty.
func sentences(texts ...string) string { return strings.Join(present(texts...), " ") }

func (b *builder) spent(amount int) string { return plural.Count(amount, string(b.Unit)) }

// titleOf says at which budget and stage a measure was taken.
func (b *builder) titleOf(m study.Measure) string {
	if m.Key == study.Stage {
		return "Stage after " + b.spent(b.Span()) + when(b.StageUnit != "", ", in "+b.StageUnit)
	}
	return capital(m.Name) + " after " + b.spent(b.Span())
}

// labelsOf returns those of the groups that pass a test.
func (b *builder) labelsOf(test func(*study.Group) bool) (labels []string) {
	for _, g := range b.Groups {
		if test(g) {
			labels = append(labels, g.Label)
		}
	}
	return labels
}

func spellReach(evaluations float64) string {
	if math.IsInf(evaluations, 0) {
		return "never"
	}
	return whole(evaluations)
}
