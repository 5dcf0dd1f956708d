package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
)

// announceFloat32 says how a controller does in float32. The export stands even if that cannot be found out.
func (a *app) announceFloat32(ctx context.Context, c chosen) {
	score, err := a.scoreFloat32(ctx, c)
	if err != nil {
		a.warn("the export has no score in float32: " + err.Error())
		return
	}
	if score.Failures < score.Episodes {
		fmt.Fprintf(a.stderr, "In float32 its mean on the %s is %s\n", plural.Count(score.Episodes, "held-out episode"), table.ForPeople(score.Mean))
	}
	if score.Failures > 0 {
		a.warn(fmt.Sprintf("in float32 it failed in %d of %d held-out episodes", score.Failures, score.Episodes))
	}
}

func (a *app) scoreFloat32(ctx context.Context, c chosen) (score artifacts.HeldOut, err error) {
	stored := c.batch.Stored
	requests := stored.HeldOutRequests(c.trial.ID, c.Genome, c.trial.Head.Progress.Stage, stored.HeldOutEpisodes(c.batch.Event.Value.Plan, c.trial.Head))
	if len(requests) == 0 {
		return score, errors.New("the batch has no held-out episodes")
	}
	// Opening it so shows that the simulator is still the batch's, and the scores comparable.
	checked, err := monitor.OpenRunner(ctx, stored, a.access, a.pool)
	if err != nil {
		return score, err
	}
	a.closeRunner(checked)
	task, err := export.InFloat32(checked.Task(), c.Controller)
	if err != nil {
		return score, err
	}
	runner := rollout.New(task, a.pool, stored.Experiment.Simulator)
	defer a.closeRunner(runner)
	err = a.pool.Hold(ctx, func() error {
		results, err := runner.Results(ctx, requests)
		score = artifacts.Summarise(results)
		return err
	})
	return score, err
}
