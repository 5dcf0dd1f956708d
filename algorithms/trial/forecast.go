package trial

import (
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Forecast says how a trial would spend a budget of evaluations.
func Forecast(c Config, budget int) (f strategy.Forecast, err error) {
	t, err := New(c, nil)
	if err != nil {
		return f, err
	}
	if forecaster, ok := t.strategy.(strategy.Forecaster); ok {
		f = forecaster.Forecast(budget)
	} else if a, _ := Find(c.Algorithm); a.IgnoresPopulation {
		f.Stretches = []strategy.Stretch{strategy.Filling(string(t.strategy.Phase()), budget, 1)}
	} else {
		f.Stretches = []strategy.Stretch{strategy.Filling(string(t.strategy.Phase()), budget, c.Settings.Population)}
	}
	if t.state.Measuring {
		f.Stretches = append([]strategy.Stretch{{Name: string(logbook.Measurement), Steps: 1, Width: measuredEpisodes}}, f.Stretches...)
		if f.LeastEvaluations > 0 {
			f.LeastEvaluations += measuredEpisodes
		}
	}
	return f, nil
}
