package dashboard

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/results"
)

const (
	// A sparkline has up to sparkPoints points, in a box of 100 by 100.
	sparkPoints = 60
	mostFigures = 6
)

// learning is how a trial under way is getting on. It costs far less than a figure, and so keeps up with the run.
type learning struct {
	// Spark has the points of a line through the training scores, and Score is the newest of those.
	Spark, Score string
	// Figures are the newest that the algorithm reports.
	Trend, Figures string

	at   artifacts.Link
	rows []logbook.Row
}

// readLearning reads what the trials under way have added since an earlier reading, which may be zero.
func (e *entry) readLearning(ctx context.Context, earlier entry) error {
	e.learning = map[artifacts.TrialID]learning{}
	for _, t := range e.Batch.Trials {
		if t.Done || t.Link.Number == 0 || len(e.learning) == mostListedTrials {
			continue
		}
		l := earlier.learning[t.ID]
		if l.at != t.Link {
			more, err := e.Batch.CurveAfter(ctx, t, l.at)
			if err != nil {
				return err
			}
			l = learningOf(append(l.rows, more...))
			l.at = t.Link
		}
		e.learning[t.ID] = l
	}
	return nil
}

func learningOf(rows []logbook.Row) learning {
	l := learning{rows: rows}
	var scores []float64
	var figures map[string]float64
	for _, row := range rows {
		if row.MeanFitness != evolve.FailedFitness {
			scores = append(scores, row.MeanFitness)
		}
		if row.Report != nil && len(row.Report.Figures) > 0 {
			figures = row.Report.Figures
		}
	}
	if len(scores) > 0 {
		l.Spark, l.Score = sparkline(scores), chart.Number(scores[len(scores)-1], 4)
	}
	if rising := results.Rising(rows); rising != nil && *rising {
		l.Trend = "still rising"
	} else if rising != nil {
		l.Trend = "no gain since evaluation " + chart.Fixed(0)(float64(results.LastGain(rows)))
	}
	var named []string
	for _, name := range slices.Sorted(maps.Keys(figures)) {
		named = append(named, strings.ReplaceAll(name, "_", " ")+" "+chart.Number(figures[name], 3))
	}
	l.Figures = strings.Join(named[:min(len(named), mostFigures)], ", ")
	return l
}

// sparkline gives each point the mean of the scores that share it.
func sparkline(scores []float64) string {
	var means []float64
	for part := range slices.Chunk(scores, (len(scores)+sparkPoints-1)/sparkPoints) {
		mean, _ := stats.MeanSD(part)
		means = append(means, mean)
	}
	low, high := slices.Min(means), slices.Max(means)
	points := make([]string, len(means))
	for i, mean := range means {
		height := 0.5
		if high > low {
			height = (mean - low) / (high - low)
		}
		points[i] = fmt.Sprintf("%d,%.0f", 100*i/max(1, len(means)-1), 100*(1-height))
	}
	return strings.Join(points, " ")
}
