package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// answers says who is better on fresh episodes, and how sure that is. The first sentence opens the section.
func (b *builder) answers(ctx context.Context) []string {
	var controller string
	if best, found := b.pick(ctx, b.Groups...); found && best.Done {
		if s := b.standingOf(ctx, best); len(b.Groups) == 1 || s.Rival(evolve.Baseline).Episodes > 0 {
			controller = b.controllerAnswer(best, s)
		}
	}
	return present(controller, b.variantsAnswer())
}

// nameOf adds a group's batches to its label, where a reader could not tell them otherwise.
func (b *builder) nameOf(g *study.Group) string {
	var batches []string
	for _, t := range g.Trials {
		if !slices.Contains(batches, t.Batch.Name) {
			batches = append(batches, t.Batch.Name)
		}
	}
	switch {
	case len(b.Batches) == 1 || strings.HasSuffix(g.Label, "("+g.Batch.Name+")"):
		return g.Label
	case len(batches) > mostNamed:
		return fmt.Sprintf("%s (%d batches)", g.Label, len(batches))
	}
	return fmt.Sprintf("%s (%s)", g.Label, strings.Join(batches, ", "))
}

var outcomeVerbs = map[heldout.Outcome]string{heldout.Better: "beats", heldout.Worse: "is worse than", heldout.Undecided: "cannot be told from"}

func (b *builder) controllerAnswer(best pick, s heldout.Standing) string {
	_, links := best.genome.Shape.Size()
	who := "the controller of " + b.nameOf(best.group)
	if best.among > 1 {
		who = fmt.Sprintf("the best of %s, from %s,", plural.Count(best.among, "controller"), b.nameOf(best.group))
	}
	if s.HeldOut.Value == nil {
		return sentences(s.Warning(links), when(s.HeldOut.Episodes == 0, capital(who)+" has had no fresh episodes, so nothing says how good it is."))
	}
	answer := fmt.Sprintf("On %s, %s scores ", plural.Count(s.HeldOut.Episodes, s.Episode()), who)
	if r := hardestRival(s); r.Lead.Value != nil {
		answer += fmt.Sprintf("%s and %s %s, with a lead of %s on the same seeds.", chart.Number(*s.HeldOut.Value, 4), outcomeVerbs[r.Outcome], r.Name(), spellMean(r.Lead))
	} else {
		answer += spellMean(s.HeldOut) + "."
	}
	return sentences(s.Warning(links), answer)
}

// hardestRival is the user's baseline, or else the fixed policy that the controller leads by least.
func hardestRival(s heldout.Standing) heldout.Rival {
	paired := slices.DeleteFunc(slices.Clone(s.Rivals), func(r heldout.Rival) bool { return r.Lead.Value == nil })
	if baseline := s.Rival(evolve.Baseline); baseline.Episodes > 0 || len(paired) == 0 {
		return baseline
	}
	return slices.MinFunc(paired, func(a, b heldout.Rival) int { return cmp.Compare(*a.Lead.Value, *b.Lead.Value) })
}

func spellMean(m heldout.Mean) string {
	if m.Low == nil {
		return chart.Number(*m.Value, 4)
	}
	return fmt.Sprintf("%s (95%% interval %s to %s)", chart.Number(*m.Value, 4), chart.Number(*m.Low, 4), chart.Number(*m.High, 4))
}

// fresh returns the comparison that ranks groups on fresh episodes. As among controllers, the stage, failures
// and violations come before the score. If none could be tested, it is the score's, or zero without held-out episodes.
func (b *builder) fresh() (c study.Comparison) {
	for _, key := range []string{study.Progress, study.HeldOutFailures, study.Violations, study.HeldOut} {
		if i := slices.IndexFunc(b.comparisons, func(c study.Comparison) bool { return c.Key == key }); i >= 0 {
			if c = b.comparisons[i]; len(c.Pairs) > 0 {
				break
			}
		}
	}
	return c
}

// variantsAnswer holds the leader against the runner-up. It is empty while fewer than two groups have a finished trial.
func (b *builder) variantsAnswer() string {
	var names []string
	for _, g := range b.Groups {
		if len(g.Finished) > 0 && g.Twin == nil {
			names = append(names, b.nameOf(g))
		}
	}
	if len(names) < 2 {
		return ""
	}
	c := b.fresh()
	if len(c.Pairs) == 0 {
		return fmt.Sprintf("Fresh episodes cannot rank %s, because %s.", listOf(names), cmp.Or(c.Caveat, "not all have a held-out score after "+b.spent(b.Span())))
	}
	ranked, spell := c.Ranked(), spelling(c)
	top, next := ranked[0], ranked[1]
	verb, certainty := "leads", "but the two were not tested against each other"
	if top.IQM.Value == next.IQM.Value {
		verb = "ties with"
	}
	for _, pair := range c.Pairs {
		if both := []*study.Group{pair.A.Group, pair.B.Group}; slices.Contains(both, top.Group) && slices.Contains(both, next.Group) {
			test := fmt.Sprintf("(%s over %s)", pIs(pair.Corrected), plural.Count(len(top.Scores)+len(next.Scores), "trial"))
			switch {
			case !pair.Differ:
				certainty = "and chance could explain any difference " + test
			case pair.A.Group == top.Group:
				verb, certainty = "is better than", "beyond what chance explains "+test
			default:
				certainty = "but its trials rank lower " + test
			}
		}
	}
	return fmt.Sprintf("On fresh episodes, %s %s %s%s (%s %s against %s), %s.", b.nameOf(top.Group), verb, b.nameOf(next.Group),
		when(len(ranked) > 2, fmt.Sprintf(", the next best of %d variants", len(ranked))), c.Name, spell(top.IQM.Value), spell(next.IQM.Value), certainty)
}

// advice settles it where y_max and fresh episodes have different leaders.
func (b *builder) advice(best study.Comparison) string {
	fresh := b.fresh()
	if len(fresh.Pairs) == 0 || len(best.Pairs) == 0 || fresh.Ranked()[0].Group == best.Ranked()[0].Group {
		return ""
	}
	return "To choose a variant, go by fresh episodes: y_max includes the luck of the episodes that set it."
}
