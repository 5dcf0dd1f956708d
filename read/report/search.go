package report

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

const (
	mostTracks      = 60
	mostPredictions = 600
	correlationBins = 25
)

// phaseColours go to a group's phases in order.
var phaseColours = []color.NRGBA{chart.Grey, chart.Blue, chart.Ink, chart.Orange, chart.Sky, chart.Green, chart.Purple, chart.Vermilion}

// phasesOf returns the phases in which some groups spent evaluations, in their algorithms' order.
func phasesOf(groups ...*study.Group) (phases []strategy.Phase) {
	for _, g := range groups {
		spent := map[strategy.Phase]int{}
		for _, t := range g.Trials {
			for phase, evaluations := range t.Head.Spent {
				spent[phase] += evaluations
			}
		}
		for _, phase := range slices.Concat(algorithmOf(g).Phases, slices.Sorted(maps.Keys(spent))) {
			if spent[phase] > 0 && !slices.Contains(phases, phase) {
				phases = append(phases, phase)
			}
		}
	}
	return phases
}

// algorithmOf is zero for an algorithm that this program lacks.
func algorithmOf(g *study.Group) strategy.Algorithm {
	algorithm, _ := trial.Find(g.Algorithm)
	return algorithm
}

func phaseLabel(phase strategy.Phase) string { return strings.ReplaceAll(string(phase), "-", " ") }

func (b *builder) searchPart(ctx context.Context) Part {
	p := Part{Title: "Inside the search"}
	b.drawCurves(&p, quantity{
		name: "step", subject: "Mutation step", axis: "step, mean of the population", logarithmic: true,
		of: func(r *logbook.Row) float64 { return r.MeanStep },
	}, b.having(func(r logbook.Row) bool { return r.MeanStep > 0 }))
	b.drawCurves(&p, quantity{
		name: "species", subject: "Species", axis: "species",
		of: func(r *logbook.Row) float64 { return float64(r.Species) },
	}, b.having(func(r logbook.Row) bool { return r.Species > 1 }))
	b.drawCorrelations(&p)
	phased := b.having(func(r logbook.Row) bool { return r.Phase != strategy.Evolution })
	for _, g := range phased {
		b.drawTimeline(&p, g)
	}
	for _, g := range phased {
		b.drawPredictions(ctx, &p, g)
	}
	b.tabulate(&p, b.phaseTable())
	return p
}

func (b *builder) drawTimeline(p *Part, g *study.Group) {
	var tracks []chart.Track
	var kinds []chart.Kind
	var phases []strategy.Phase
	var hidden []string
	for _, phase := range phasesOf(g) {
		if hasRow(g, func(r logbook.Row) bool { return r.Phase == phase }) {
			phases = append(phases, phase)
		} else {
			hidden = append(hidden, phaseLabel(phase))
		}
	}
	for i, phase := range phases {
		kinds = append(kinds, chart.Kind{Label: phaseLabel(phase), Colour: phaseColours[i%len(phaseColours)]})
	}
	end := 0.0
	for _, t := range g.Trials[:min(len(g.Trials), mostTracks)] {
		track, from := chart.Track{Number: t.ID.Number, Unfinished: !t.Done}, 0.0
		for _, row := range t.Rows {
			kind, to := slices.Index(phases, row.Phase), float64(b.Unit.Of(row.Progress))
			if last := len(track.Spans) - 1; last >= 0 && track.Spans[last].Kind == kind {
				track.Spans[last].To = to
			} else if kind >= 0 {
				track.Spans = append(track.Spans, chart.Span{From: from, To: to, Kind: kind})
			}
			from = to
		}
		tracks, end = append(tracks, track), max(end, from)
	}
	caption := "A row for each trial. Phases that spend no true evaluations are left out."
	if len(hidden) > 0 {
		caption += " Drawn as part of the phase that follows: " + strings.Join(hidden, ", ") + "."
	}
	if len(g.Trials) > mostTracks {
		caption += fmt.Sprintf(" The first %d trials are drawn.", mostTracks)
	}
	if end > 0 {
		b.draw(p, "phases-"+g.Label, "Phases of "+legend(g), caption,
			chart.Timeline(chart.Axes{X: b.spentAxis(), Y: "trial"}, kinds, tracks, end), timelineData(b.spentAxis(), kinds, tracks))
	}
}

func (b *builder) drawPredictions(ctx context.Context, p *Part, g *study.Group) {
	entries, err := g.Predictions(ctx, mostPredictions)
	if b.failed(err) || len(entries) == 0 {
		return
	}
	s := chart.Series{Label: legend(g), Style: b.style(g)}
	data := table.Table{Columns: []string{"evaluation", "true_fitness", "predicted_fitness"}}
	for _, e := range entries {
		s.X = append(s.X, e.Fitness)
		data.Add(e.Number, e.Fitness, e.Predicted)
	}
	// A few wild predictions would squeeze all others into a corner.
	low, high, wild := slices.Min(s.X), slices.Max(s.X), 0
	margin := max((high-low)/4, math.Abs(high)/100)
	for _, e := range entries {
		shown := min(max(e.Predicted, low-margin), high+margin)
		if s.Y = append(s.Y, shown); shown != e.Predicted {
			wild++
		}
	}
	caption := fmt.Sprintf("A sample of %s, each predicted before it was made. Both figures rise during a trial, which flatters the model: "+
		"the rank correlation within a round is the harder test.", plural.Count(len(entries), "evaluation"))
	if wild > 0 {
		caption += " Drawn at the edge: " + plural.Count(wild, "prediction") + " far outside the range of true fitness."
	}
	b.draw(p, "predictions-"+g.Label, "Predicted against true fitness, "+g.Label, caption,
		chart.Agreement(chart.Axes{X: "true fitness", Y: "predicted fitness"}, []chart.Series{s}), data)
}

// correlations returns each trial's mean rank correlation over its rounds within a stretch of its budget.
func (b *builder) correlations(trials []*study.Trial, after, last int) (means []float64) {
	for _, t := range trials {
		first, _ := slices.BinarySearchFunc(t.Rows, after+1, func(r logbook.Row, n int) int { return b.Unit.Of(r.Progress) - n })
		sum, rounds := 0.0, 0.0
		for i := first; i < len(t.Rows) && b.Unit.Of(t.Rows[i].Progress) <= last; i++ {
			if rho := t.Rows[i].RankCorrelation; rho != nil {
				sum, rounds = sum+*rho, rounds+1
			}
		}
		if rounds > 0 {
			means = append(means, sum/rounds)
		}
	}
	return means
}

// drawCorrelations gives algorithms one figure only if their correlations mean the same.
func (b *builder) drawCorrelations(p *Part) {
	byMeaning := map[string][]*study.Group{}
	for _, g := range b.having(func(r logbook.Row) bool { return r.RankCorrelation != nil }) {
		meaning := cmp.Or(algorithmOf(g).Ranks, "the predictions of "+g.Algorithm+" with what followed")
		byMeaning[meaning] = append(byMeaning[meaning], g)
	}
	axes := chart.Axes{X: b.spentAxis(), Y: "rank correlation within a round"}
	for _, meaning := range slices.Sorted(maps.Keys(byMeaning)) {
		for _, panel := range panels(byMeaning[meaning]) {
			var all []chart.Series
			for _, g := range panel {
				all = append(all, chart.Series{Label: legend(g), Style: b.style(g), Line: b.correlationLine(g)})
			}
			banded := slices.ContainsFunc(all, func(s chart.Series) bool { return !slices.Equal(s.Low, s.High) })
			caption := sentences("Spearman's ρ within a round, which compares "+meaning+".",
				when(banded, "Mean ± sd of the trials, finished or not, that used the model at that point."))
			b.draw(p, "rank-correlation", "How well the model ranks", caption, chart.Curves(axes, all, false), seriesData(axes, all))
		}
	}
}

func (b *builder) correlationLine(g *study.Group) (l chart.Line) {
	end := b.Longest()
	for bin := range correlationBins {
		after, last := bin*end/correlationBins, (bin+1)*end/correlationBins
		if means := b.correlations(g.Trials, after, last); len(means) > 0 {
			mean, sd := stats.MeanSD(means)
			l.X, l.Y = append(l.X, float64(after+last)/2), append(l.Y, mean)
			l.Low, l.High = append(l.Low, max(-1, mean-sd)), append(l.High, min(1, mean+sd))
		}
	}
	return l
}

func (b *builder) phaseTable() Table {
	t := Table{Name: "phases", Title: "True evaluations in each phase", Note: "Mean ± sd of the finished trials, each from its start to its end. ρ is a trial's mean rank correlation within its rounds."}
	phased := slices.DeleteFunc(slices.Clone(b.Groups), func(g *study.Group) bool {
		return len(g.Finished) == 0 || max(len(algorithmOf(g).Phases), len(phasesOf(g))) < 2
	})
	end, phases := b.Longest(), phasesOf(phased...)
	for _, g := range phased {
		row := slices.Concat(b.groupCells(g, false), trialCells(g, len(g.Finished)))
		for _, phase := range phases {
			spent := each(g.Finished, func(t *study.Trial) float64 { return float64(t.Head.Spent[phase]) })
			row = append(row, meanCell(capital(phaseLabel(phase)), string(phase), spent, whole))
		}
		t.Rows = append(t.Rows, append(row, meanCell("ρ", "rank_correlation", b.correlations(g.Finished, 0, end), chart.Fixed(2))))
	}
	return t
}
