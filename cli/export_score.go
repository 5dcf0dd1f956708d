package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
)

// checkFloat32 says how a controller does in float32. It fails if that is clearly worse, or cannot be found out.
func (a *app) checkFloat32(ctx context.Context, c chosen) error {
	policy, err := export.NewFloat32Policy(c.Controller)
	if err != nil {
		return err
	}
	if policy.WideInputs() {
		a.warn("the export takes its observations in float64, because one lies so far from 0 that float32 would hide how it varies")
	}
	p, err := a.playBothPrecisions(ctx, c)
	if err != nil {
		return fmt.Errorf("the controller has no score in float32: %w", err)
	}
	scores := fmt.Sprintf("%s in %s, against %s in float64", describeResults(p.narrow), plural.Count(len(p.wide), "held-out episode"), describeResults(p.wide))
	if p.clearlyWorse() {
		return fmt.Errorf("in float32 the controller is clearly worse: it has %s", scores)
	}
	fmt.Fprintln(a.stderr, "In float32 it has "+scores)
	return nil
}

func describeResults(results []evolve.Result) string {
	score := evolve.ScoreOf(results)
	if score.Failures > 0 {
		return plural.Count(score.Failures, "failure")
	}
	return "a mean of " + table.ForPeople(score.Fitness)
}

// precisions holds a controller's results on the same episodes in float64 and in float32.
type precisions struct {
	wide, narrow []evolve.Result
	// lead is the controller's over its best rival, or 0 without one.
	lead float64
}

// clearlyWorse says that float32 fails more often or scores less, beyond chance. Rounding may cost
// a twentieth of what counts on the task: the lead, the spread of scores, or else their last digits.
func (p precisions) clearlyWorse() bool {
	var moreFailures, losses, scores []float64
	failures := map[bool]float64{true: 1}
	for i, wide := range p.wide {
		narrow := p.narrow[i]
		moreFailures = append(moreFailures, failures[evolve.Failed(narrow)]-failures[evolve.Failed(wide)])
		if !evolve.Failed(wide) && !evolve.Failed(narrow) {
			losses, scores = append(losses, wide.Fitness-narrow.Fitness), append(scores, wide.Fitness)
		}
	}
	scale := p.lead
	if len(scores) > 0 {
		mean, sd := stats.MeanSD(scores)
		scale = max(scale, sd, 1e-4*math.Abs(mean))
	}
	return clearlyAbove(moreFailures, 0) || clearlyAbove(losses, scale/20)
}

func clearlyAbove(values []float64, bound float64) bool {
	if len(values) < 2 {
		return len(values) == 1 && values[0] > bound
	}
	low, _ := stats.StudentInterval(values)
	return low > bound
}

func (a *app) playBothPrecisions(ctx context.Context, c chosen) (p precisions, err error) {
	stored := c.batch.Stored
	requests := stored.HeldOutRequests(c.trial.ID, c.Genome, c.trial.Head.Progress.Stage, stored.HeldOutEpisodes(c.batch.Event.Value.Plan, c.trial.Head))
	if len(requests) == 0 {
		return p, errors.New("the batch has no held-out episodes")
	}
	standing, err := c.batch.Standing(ctx, c.trial)
	if err != nil {
		return p, err
	}
	var leads []float64
	for _, rival := range standing.Rivals {
		if lead := rival.Lead.Value; lead != nil {
			leads = append(leads, *lead)
		}
	}
	if leads != nil {
		p.lead = slices.Min(leads)
	}
	if c.heldOut != nil {
		test, err := c.batch.Test(ctx, c.trial)
		if err != nil {
			return p, err
		}
		p.wide = test.Own
	}
	// Opening it so shows that the simulator is still the batch's, and the scores comparable.
	runner, err := monitor.OpenRunner(ctx, stored, a.access, a.pool)
	if err != nil {
		return p, err
	}
	task, err := export.InFloat32(runner.Task(), c.Controller)
	if err == nil && len(p.wide) != len(requests) {
		p.wide, err = a.play(ctx, runner, requests)
	}
	if a.closeRunner(runner); err != nil {
		return p, err
	}
	runner = rollout.New(task, a.pool, stored.Experiment.Simulator)
	defer a.closeRunner(runner)
	p.narrow, err = a.play(ctx, runner, requests)
	return p, err
}

func (a *app) play(ctx context.Context, runner *rollout.Runner, requests []evolve.Request) (results []evolve.Result, err error) {
	err = a.pool.Hold(ctx, func() (err error) {
		results, err = runner.Results(ctx, requests)
		return err
	})
	return results, err
}
