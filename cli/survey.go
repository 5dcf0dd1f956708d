package cli

import (
	"context"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/replay/monitor"
)

// survey tries a user's own simulator before a batch relies on it, and is nil for a built-in task or a robot on our physics.
// It refuses a budget of steps that episodes of the length that it sees would use up too soon.
func (a *app) survey(ctx context.Context, e experiment.Experiment, task envs.Task) (survey *artifacts.Survey, err error) {
	var probe artifacts.Outcome
	if e.Outside {
		if survey, err = monitor.Survey(ctx, task, e.Simulator); err != nil {
			return nil, err
		}
		if probe = *survey.Probe; survey.Difference != "" {
			a.warn(monitor.NoiseWarning(survey.Difference))
		}
	} else if e.Stop.Steps > 0 {
		if probe, err = monitor.Probe(ctx, task, e.Simulator); err != nil {
			return nil, err
		}
	}
	return survey, wrongInput(catalogue.CheckBudget(e, probe.Steps))
}
