package report

import (
	"context"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategies/cmaes"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/read/results"
)

// reporter has figures in every row, from the third row on and too large to draw, and notes and plots in its first three rows.
type reporter struct{ strategy.Strategy }

func (r reporter) Tell(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	outcome, err := r.Strategy.Tell(ctx, told)
	row := float64(told.Rows + 1)
	report := &strategy.Report{Figures: map[string]float64{"model_error": 12 / row, "vast": 1e308}}
	if row >= 3 {
		report.Figures["late"] = row
	}
	if row <= 3 {
		report.Notes = []string{fmt.Sprintf("<b>reward = %v", row), strings.Repeat("x", 300)}
		report.Plots = []strategy.Plot{{Title: "Level <b>", Series: []evolve.Series{
			{Name: "true", Values: evolve.Floats{1, 2}}, {Name: "=predicted<b>", Values: evolve.Floats{row}}, {Name: "empty"},
		}}}
	}
	outcome.Report = report
	return outcome, err
}

func init() {
	a := cmaes.Algorithm
	a.Name, a.New = "reporter", func(setup strategy.Setup) (strategy.Strategy, error) {
		inner, err := cmaes.Algorithm.New(setup)
		return reporter{inner}, err
	}
	trial.Register(a)
}

func reportingBatch(t *testing.T) *results.Batch {
	return finish(t, "noise", "algorithm=mbeann,reporter")
}

func TestAnAlgorithmsOwnReportIsShown(t *testing.T) {
	files := contents(t, build(t, reportingBatch(t)))
	for file, want := range map[string]string{
		"reported-model-error.csv":  "reporter (n = 3),10,12,12,12,\nreporter (n = 3),20,6,6,6,\nreporter (n = 3),30,4,4,4,\nreporter (n = 3),40,3,3,3,\n",
		"reported-late.csv":         "reporter (n = 3),30,3,3,3,\nreporter (n = 3),40,4,4,4,\n",
		"reported-vast.csv":         "",
		"plot-reporter-level-b.csv": "true,1,1,,,\ntrue,2,2,,,\n'=predicted<b>,1,3,,,\n",
	} {
		if _, rows, _ := strings.Cut(files[file], "\n"); rows != want {
			t.Errorf("%s has\n%s", file, rows)
		}
	}
	page := files[PageName]
	if text := html.UnescapeString(page); strings.Contains(page, "<b>") || !strings.Contains(text, "<b>reward = 3") || strings.Contains(text, "reward = 2") {
		t.Error("the page should have the last note alone, as text")
	}
}
