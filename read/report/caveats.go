package report

import (
	"fmt"
	"slices"

	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/study"
)

// caveats say what the data does not show.
func (b *builder) caveats() []string {
	return slices.Concat(b.trialCaveats(), b.groupCaveats(), b.testCaveats())
}

func (b *builder) trialCaveats() []string {
	var open, scoreless, early, failures, noisy int
	for _, g := range b.Groups {
		open, scoreless = open+len(g.Unfinished), scoreless+len(g.Trials)-len(g.Unfinished)-len(study.Scored(g.Finished))
	}
	for _, t := range b.Trials() {
		failures += t.Head.Progress.Failures
		if t.Head.HeldOut != nil {
			failures += t.Head.HeldOut.Failures
		}
		if t.OnTarget() && b.Unit.Of(t.Head.Progress) < b.Span() {
			early++
		}
		if !t.Batch.Stored.Repeats() {
			noisy++
		}
	}
	return present(
		when(open > 0, fmt.Sprintf("Unfinished trials: %s of %s. They enter no mean or test. Trials that finish first may not be typical.", whole(float64(open)), whole(float64(len(b.Trials()))))),
		when(scoreless > 0, plural.Count(scoreless, "trial")+" had no champion within the budget, as when every evaluation fails, and so no y_max to count."),
		when(failures > 0, plural.Count(failures, "evaluation")+" failed. Failures never set y_max, and held-out means leave them out."),
		when(early > 0, "The target ended "+plural.Count(early, "trial")+" early; in curves, the last values stand for the rest."),
		when(b.Repeats > 0, plural.Count(b.Repeats, "trial")+" repeated another, with the same seed and the same settings as far as the algorithm reads them. Each counts once."),
		when(noisy > 0, "The simulator does not repeat itself, so the same command will give other figures."),
	)
}

// onlyExamined returns the labels of the groups whose champions sit exams, unless all do.
func (b *builder) onlyExamined() []string {
	if examined := b.labelsOf(func(g *study.Group) bool { return algorithmOf(g).Exams }); len(examined) < len(b.Groups) {
		return examined
	}
	return nil
}

// farPast is how many times the budget a trial may spend before that is worth a word.
const farPast = 1.1

func (b *builder) groupCaveats() []string {
	examined := b.onlyExamined()
	unknown := b.labelsOf(func(g *study.Group) bool { return algorithmOf(g).Name == "" })
	twins := b.labelsOf(func(g *study.Group) bool { return g.Twin != nil })
	untested := b.labelsOf(func(g *study.Group) bool { return len(ended(g)) < len(g.Finished) })
	most := 0
	overspent := b.labelsOf(func(g *study.Group) bool {
		own := 0
		for _, t := range ended(g) {
			own = max(own, b.Unit.Of(t.AtCut.Head.Progress))
		}
		most = max(most, own)
		return float64(own) > farPast*float64(b.Cut)
	})
	return present(
		when(len(untested) > 0, sentences(
			fmt.Sprintf("Trials of %s did not end at %s, so they have no held-out score there.", listOf(untested), b.spent(b.Cut)),
			when(b.Unit == study.Evaluations, fmt.Sprintf("A report with --at-evaluations %d gives them one.", b.Cut)))),
		when(len(overspent) > 0, fmt.Sprintf("A trial stops only at the end of a generation, so those of %s spent up to %s. Their y_max counts only the budget, but their controllers come from all of it.",
			listOf(overspent), b.spent(most))),
		when(len(examined) > 0, "For "+listOf(examined)+
			", y_max is a mean over an exam of several episodes, which holds less luck than the others' best evaluation. The held-out score compares them fairly."),
		when(len(unknown) > 0, "This program lacks the algorithm of "+listOf(unknown)+", so it cannot say which settings that reads, or how much luck its y_max holds."),
		when(len(twins) > 0, "The tests leave out "+listOf(twins)+", whose evaluations are exactly those of another variant: the setting that differs had no effect."),
	)
}

func (b *builder) testCaveats() (all []string) {
	main, reasons := b.main, []string{}
	if len(main.Samples) == 0 {
		return nil
	}
	for _, c := range b.comparisons {
		if c.Caveat != "" && (len(b.Groups) > 1 || c.Incomparable) && !slices.Contains(reasons, c.Caveat) {
			var names []string
			for _, other := range b.comparisons {
				if other.Caveat == c.Caveat {
					names = append(names, other.Name)
				}
			}
			reasons = append(reasons, c.Caveat)
			all = append(all, fmt.Sprintf("There is no comparison of %s, because %s.", listOf(names), c.Caveat))
		}
	}
	fewest := len(slices.MinFunc(main.Samples, func(a, b study.Sample) int { return len(a.Scores) - len(b.Scores) }).Scores)
	switch {
	case len(main.Pairs) > 0 && !slices.ContainsFunc(main.Pairs, func(p study.Pair) bool { return canDiffer(p, len(main.Pairs)) }):
		all = append(all, "With so few trials no pairwise test can reach the 5% level, however large the difference.")
	case fewest == 1:
		all = append(all, "One trial says nothing about how much runs vary.")
	case fewest < 10:
		all = append(all, "Bootstrap intervals from fewer than 10 trials tend to be too narrow.")
	}
	if !slices.ContainsFunc(b.Trials(), func(t *study.Trial) bool { return t.HeldOut() != nil || t.AtCut.HeldOut() != nil }) {
		all = append(all, "There are no held-out episodes, so a y_max may be luck.")
	}
	last := "The figures hold for this task, budget and settings."
	if len(main.Pairs) > 0 {
		last += " A test that finds no difference does not show that there is none."
	}
	return append(all, last)
}

// canDiffer reports whether groups of a pair's sizes would be found to differ if they did not overlap at all.
func canDiffer(p study.Pair, tests int) bool {
	scores := make([]float64, len(p.A.Scores)+len(p.B.Scores))
	for i := range scores {
		scores[i] = float64(i)
	}
	return p.Differ || stats.Bonferroni(stats.MannWhitney(scores[:len(p.A.Scores)], scores[len(p.A.Scores):]).P, tests) < study.Level
}
