package catalogue

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/plural"
)

// CheckBudget refuses a budget from which a variant of a valid experiment would learn nothing,
// if its episodes take at least so many steps.
func CheckBudget(e experiment.Experiment, episodeSteps int) error {
	for i, v := range e.Variants {
		f, err := trial.Forecast(e.Config(i, 1), e.Stop.Evaluations)
		if err != nil || !e.Stop.Strict && e.Stop.Episodes == 0 {
			return err
		}
		first := 0
		for _, s := range f.Stretches {
			if s.Name != string(logbook.Measurement) {
				first += s.Width * v.Settings.Episodes
				break
			}
			first += s.Width
		}
		episodes := max(first, f.LeastEvaluations)
		steps := max(f.LeastSteps, episodes*min(episodeSteps, e.SearchSteps(i)))
		refuse := func(budget int, unit string, least int) error {
			return fmt.Errorf("a budget of %s is too small for %q to learn anything on this task: give it at least --%ss %d",
				plural.Count(budget, unit), cmp.Or(v.Label, v.Algorithm), unit, least)
		}
		switch stop := e.Stop; {
		case stop.Episodes > 0 && f.Unrolls:
			return fmt.Errorf("%q plays many episodes at once and pauses them, so it cannot keep to a number of episodes: give it --steps", cmp.Or(v.Label, v.Algorithm))
		case e.Quota().Search < episodes:
			return refuse(stop.Episodes, "episode", 1+sort.Search(math.MaxInt32, func(n int) bool {
				e.Stop.Episodes = n + 1
				return e.Quota().Search >= episodes
			}))
		case stop.Steps > 0 && stop.Steps < steps:
			return refuse(stop.Steps, "step", steps)
		case stop.Evaluations < f.LeastEvaluations:
			return refuse(stop.Evaluations, "evaluation", f.LeastEvaluations)
		}
	}
	return nil
}
