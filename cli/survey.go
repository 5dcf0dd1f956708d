package cli

import (
	"context"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/replay/monitor"
)

// survey tries a user's own simulator before a batch relies on it. It is nil for a built-in task.
func (a *app) survey(ctx context.Context, e experiment.Experiment, task envs.Task) (*artifacts.Survey, error) {
	if catalogue.BuiltIn(e.Task.Name) {
		return nil, nil
	}
	survey, err := monitor.Survey(ctx, task, e.Simulator)
	if err == nil && survey.Difference != "" {
		a.warn(monitor.NoiseWarning(survey.Difference))
	}
	return survey, err
}
