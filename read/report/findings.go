package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/study"
)

// findings say what the data shows.
func (b *builder) findings() []string {
	done := 0
	for _, g := range b.Groups {
		done += len(g.Finished)
	}
	if done == 0 {
		return []string{"No trial has finished with a score, so there is nothing to compare."}
	}
	all := []string{sentences(
		fmt.Sprintf("This covers %s of %s. A trial's y_max is its champion's fitness within %s%s.", plural.Count(done, "finished trial"), plural.Count(len(b.Groups), "variant"),
			b.spent(b.Span()), when(len(b.Extensions) > 0, ", which is as far as all of them got")),
		b.pooling())}
	for _, c := range b.mainFirst() {
		switch {
		case len(c.Distinct()) == 0:
		case c.Key == study.Arrival:
			all = append(all, b.targetVerdict(c))
		case c.Key == study.Stage:
			all = append(all, b.stageVerdict(c))
		case c.Key == b.fresh().Key && len(c.Pairs) == 1: // The answer has said it all.
		case c.Caveat == "":
			all = append(all, sentences(verdict(c), when(c.Key == study.Best, b.advice(c))))
		}
	}
	return append(all, b.gains()...)
}

func (b *builder) pooling() string {
	var seeds []string
	pooled := b.labelsOf(func(g *study.Group) bool {
		own := g.Seeds()
		for _, seed := range own {
			if text := fmt.Sprint(seed); len(own) > 1 && !slices.Contains(seeds, text) {
				seeds = append(seeds, text)
			}
		}
		return len(own) > 1
	})
	return when(len(pooled) > 0, fmt.Sprintf("The trials of %s come from the seeds %s, and are pooled.", listOf(pooled), strings.Join(seeds, ", ")))
}

func verdict(c study.Comparison) string {
	ranked, spell := c.Ranked(), spelling(c)
	top := ranked[0]
	figure := spell(top.IQM.Value) + " in its one trial"
	if len(top.Scores) > 1 {
		figure = fmt.Sprintf("an interquartile mean of %s over %s (95%% interval %s to %s)",
			spell(top.IQM.Value), plural.Count(len(top.Scores), "trial"), spell(top.IQM.Low), spell(top.IQM.High))
	}
	if len(ranked) == 1 {
		return fmt.Sprintf("%s: %s has %s.", capital(c.Name), top.Group.Label, figure)
	}
	differs := func(x float64) bool { return x != top.Scores[0] }
	if !slices.ContainsFunc(ranked, func(s study.Sample) bool { return slices.ContainsFunc(s.Scores, differs) }) {
		return fmt.Sprintf("%s: all trials tie at %s.", capital(c.Name), spell(top.Scores[0]))
	}
	return sentences(fmt.Sprintf("%s: %s %s, with %s.", capital(c.Name), top.Group.Label, lead(ranked), figure), significance(c))
}

func lead(ranked []study.Sample) string {
	if ranked[1].IQM.Value == ranked[0].IQM.Value {
		return "shares the lead"
	}
	return "leads"
}

// significance says what the tests make of a lead.
func significance(c study.Comparison) string {
	if len(c.Pairs) == 0 {
		return ""
	}
	if c.P >= study.Level {
		return fmt.Sprintf("Chance could explain the differences between the variants (Kruskal-Wallis %s).", pIs(c.P))
	}
	return fmt.Sprintf("%s (Kruskal-Wallis %s).", standing(c, c.Ranked()[0].Group), pIs(c.P))
}

// standing says how a group fared in the pairwise tests.
func standing(c study.Comparison, g *study.Group) string {
	var beaten, beating, open, clauses []string
	for _, pair := range c.Pairs {
		switch a, b := pair.A.Group, pair.B.Group; {
		case a == g && pair.Differ:
			beaten = append(beaten, b.Label)
		case b == g && pair.Differ:
			beating = append(beating, a.Label)
		case a == g:
			open = append(open, b.Label)
		case b == g:
			open = append(open, a.Label)
		}
	}
	for i, labels := range [][]string{beaten, beating, open} {
		if len(labels) > 0 {
			clauses = append(clauses, []string{"beats ", "ranks below ", "cannot be told from "}[i]+listOf(labels))
		}
	}
	return fmt.Sprintf("In corrected pairwise tests, %s %s", g.Label, strings.Join(clauses, "; it "))
}
