package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

// pick is the best controller of some groups.
type pick struct {
	*study.Trial
	group  *study.Group
	genome *genome.Genome
	// whose names it, at the start of a sentence.
	whose string
	// among counts the trials that it was picked from.
	among int
}

// pick chooses as export does: from the longest finished runs if there are any. It is false if no trial has a champion.
func (b *builder) pick(ctx context.Context, groups ...*study.Group) (pick, bool) {
	var trials []*study.Trial
	groupOf := map[*study.Trial]*study.Group{}
	for _, g := range groups {
		for _, t := range b.Furthest(g) {
			trials, groupOf[t] = append(trials, t), g
		}
	}
	stored := study.Stored(trials)
	best, found := results.Best(stored)
	if !found {
		return pick{}, false
	}
	t := trials[slices.IndexFunc(stored, func(t results.Trial) bool { return t.Link == best.Link })]
	controller, err := t.Batch.Controller(ctx, t.Trial)
	what := "controller"
	if !t.Done {
		what = "champion so far"
	}
	whose := fmt.Sprintf("The %s of %s, trial %d of %s, after %s", what, groupOf[t].Label, t.ID.Number, t.Batch.Name, b.spent(b.Unit.Of(t.Head.Progress)))
	return pick{t, groupOf[t], controller, whose, len(trials)}, !b.failed(err)
}

func (b *builder) networkPart(ctx context.Context) Part {
	population := sentences("The population is the networks that a generation or round played.",
		when(slices.ContainsFunc(b.featured, func(g *study.Group) bool { return algorithmOf(g).Exams }), "One that sits an exam may be much smaller than one that is learning."))
	p := Part{Title: "Networks"}
	b.drawCurves(&p, quantity{
		name: "champion-links", subject: "The champion's links", axis: "links of the champion",
		of: func(r *logbook.Row) float64 { return float64(r.Links) },
	}, b.featured)
	b.drawCurves(&p, quantity{
		name: "nodes", subject: "Nodes", axis: "nodes, mean of the population", note: population + " Inputs count as nodes.",
		of: func(r *logbook.Row) float64 { return r.MeanNodes },
	}, b.featured)
	b.drawCurves(&p, quantity{
		name: "links", subject: "Links", axis: "links, mean of the population", note: population,
		of: func(r *logbook.Row) float64 { return r.MeanLinks },
	}, b.featured)
	for _, g := range b.featured {
		best, found := b.pick(ctx, g)
		if !found {
			continue
		}
		nodes, links := best.genome.Shape.Size()
		caption := fmt.Sprintf("%s: %s and %s. Stronger weights are thicker.", best.whose, plural.Count(nodes, "node"), plural.Count(links, "link"))
		if links > chart.MostLinks {
			caption += fmt.Sprintf(" The %d strongest are drawn.", chart.MostLinks)
		}
		if shape := best.genome.Shape; shape.Wiring == genome.Operons && len(shape.Nodes) > shape.Outputs {
			caption += " Each band is an operon; operon 0 is the inputs and outputs."
		}
		b.draw(&p, "network-"+g.Label, "Best network of "+g.Label, caption, chart.Network(best.genome), networkData(best.genome))
	}
	return p
}
