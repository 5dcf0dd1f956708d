package trialtest_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategies/cmaes"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
)

// reporter is a strategy that adds a report to every outcome.
type reporter struct {
	strategy.Strategy
	report *strategy.Report
}

func (r reporter) Tell(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	outcome, err := r.Strategy.Tell(ctx, told)
	outcome.Report = r.report
	return outcome, err
}

var report strategy.Report

func init() {
	a := cmaes.Algorithm
	a.Name, a.New = "reporter", func(setup strategy.Setup) (strategy.Strategy, error) {
		inner, err := cmaes.Algorithm.New(setup)
		return reporter{inner, &report}, err
	}
	trial.Register(a)
}

func TestAWrongReportEndsTheTrial(t *testing.T) {
	plot := func(title, name string, last float64) []strategy.Plot {
		return []strategy.Plot{{Title: title, Series: []evolve.Series{{Name: name, Values: evolve.Floats{0, last}}}}}
	}
	config := trialtest.Config("reporter")
	report = strategy.Report{Figures: map[string]float64{"loss_2": -1}, Notes: []string{"σ < 1"}, Plots: plot("Level", "true", 1)}
	trialtest.Check(t, config, 3)

	config.Settings.ScaleInputs = false
	for want, wrong := range map[string]strategy.Report{
		`"loss" is NaN`:   {Figures: map[string]float64{"loss": math.NaN()}},
		`"loss" is -Inf`:  {Figures: map[string]float64{"loss": math.Inf(-1)}},
		`name "Loss"`:     {Figures: map[string]float64{"Loss": 1}},
		`name "a b"`:      {Figures: map[string]float64{"a b": 1}},
		`name "loss\n"`:   {Figures: map[string]float64{"loss\n": 1}},
		`+Inf at step 2`:  {Plots: plot("Level", "true", math.Inf(1))},
		`is "", and must`: {Plots: plot("", "true", 1)},
		`is "\xfe"`:       {Plots: plot("Level", "\xfe", 1)},
		`is "\xff"`:       {Notes: []string{"\xff"}},
	} {
		report = wrong
		tr, err := trial.New(config, nil)
		if err == nil {
			_, err = tr.ApplyContext(t.Context(), make([]evolve.Result, len(tr.Plan())))
		}
		if err == nil || !strings.Contains(err.Error(), `"reporter"`) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should have %s", err, want)
		}
	}
}
