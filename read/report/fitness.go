package report

import (
	"slices"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// mostBoxes keeps a figure within a page.
const mostBoxes = 20

func (b *builder) fitnessPart() Part {
	p := Part{Title: "Scores"}
	b.drawArrivals(&p)
	if b.Staged() {
		b.drawCurves(&p, b.stageQuantity(), b.featured)
	}
	if !b.MixesStages() {
		b.drawCurves(&p, b.bestQuantity(), b.featured)
		b.drawStrands(&p, training, b.strandsWith(func(r logbook.Row) bool { return drawable(r.MeanFitness) }))
	}
	for _, c := range b.mainFirst() {
		if !c.Incomparable && c.Key != study.Arrival {
			b.drawBoxes(&p, c.Measure)
		}
	}
	if !b.MixesStages() {
		b.drawLuck(&p)
	}
	return p
}

var training = quantity{
	name: "training", subject: "Training score", axis: "training score", of: func(r *logbook.Row) float64 { return r.MeanFitness },
	note: "The training score is the mean fitness in a generation or round, with any noise that explores.",
}

func (b *builder) bestQuantity() quantity {
	q := quantity{
		name: "curves", subject: "y_max", axis: "best fitness so far, y_max", of: func(r *logbook.Row) float64 { return r.Best },
		note: when(b.Staged(), "It starts again at each new stage of the curriculum."),
	}
	if slices.ContainsFunc(b.Groups, func(g *study.Group) bool { return algorithmOf(g).Exams }) {
		q.axis, q.note = "champion fitness, y_max", sentences(q.note, "y_max can fall when a champion sits a new exam.")
	}
	return q
}

func (b *builder) drawBoxes(p *Part, m study.Measure) {
	axes := chart.Axes{X: b.axisOf(m), Scores: m.Scores(study.Scored(b.Trials()))}
	for groups := range slices.Chunk(b.Groups, mostBoxes) {
		var boxes []chart.Box
		most, finished, unfinished := 0, 0, 0
		for _, g := range groups {
			box := chart.Box{Style: b.style(g), Scores: m.Scores(g.Finished), Unfinished: study.Spread(m.Scores(study.Scored(g.Unfinished)), mostThinLines)}
			box.Label = legendOf(g, len(box.Scores))
			boxes, most, finished, unfinished = append(boxes, box), max(most, len(box.Scores)), finished+len(box.Scores), unfinished+len(box.Unfinished)
		}
		title := b.titleOf(m)
		if finished == 0 {
			title = capital(m.Name) + " so far"
		}
		caption := sentences(
			when(most > 1, "A box has the median and the quartiles, with whiskers to the furthest trial within 1.5 interquartile ranges."),
			when(finished > 0, "A dot is a finished trial."), when(unfinished > 0, "A hollow dot is an unfinished trial, so far."))
		if finished+unfinished > 1 {
			b.draw(p, "box-"+m.Key, title, caption, chart.Boxes(axes, boxes), boxData(m.Key, boxes))
		}
	}
}

func (b *builder) axisOf(m study.Measure) string {
	return m.Name + when(m.Key == study.Stage && b.StageUnit != "", ", "+b.StageUnit)
}

// drawLuck holds each controller's fresh episodes against the fitness that crowned its trial's champion.
func (b *builder) drawLuck(p *Part) {
	axes := chart.Axes{X: "y_max", Y: "held-out score"}
	for _, panel := range panels(b.featured) {
		var all []chart.Series
		for _, g := range panel {
			tested := slices.DeleteFunc(ended(g), func(t *study.Trial) bool { return t.AtCut.HeldOut() == nil || t.Best == nil })
			s := chart.Series{Label: legendOf(g, len(tested)), Style: b.style(g)}
			for _, t := range study.Spread(tested, 1000/len(panel)) {
				s.X, s.Y = append(s.X, *t.Best), append(s.Y, *t.AtCut.HeldOut())
			}
			if len(s.X) > 0 {
				all = append(all, s)
			}
		}
		// One mark would set both ends of the axes, and sit in a corner whatever its luck.
		if len(all) > 1 || len(all) == 1 && len(all[0].X) > 1 {
			const caption = "Each mark is a trial, whose controller was scored on fresh episodes. The further below the line, the more of its y_max was luck."
			b.draw(p, "held-out-against-best", "Held-out score beside y_max", caption, chart.Agreement(axes, all), seriesData(axes, all))
		}
	}
}
