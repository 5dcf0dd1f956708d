package cli

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/rollout"
	"github.com/evolane/evolane/run/forecast"
)

// dryRun prints what each phase would take.
func (a *app) dryRun(ctx context.Context, e experiment.Experiment, task envs.Task) error {
	survey, err := a.survey(ctx, e, task)
	if err != nil {
		return err
	}
	runner := rollout.New(task, nil, e.Simulator)
	defer runner.Close()
	phases := table.Table{Columns: []string{"variant", "phase", "episodes", "time on one core", "workers kept busy", fmt.Sprintf("time on %d", a.pool.Size())}}
	var total float64
	for i, v := range e.Variants {
		var cost forecast.Cost
		if survey != nil && survey.EpisodeSeconds > slowEpisode {
			cost = forecast.FromEpisode(e, i, survey.EpisodeSeconds)
		} else if cost, err = forecast.Try(ctx, e, i, runner, max(tryingTime/time.Duration(len(e.Variants)), tryingTime/16)); err != nil {
			return err
		}
		stretches, err := cost.Stretches(e, i)
		if err != nil {
			return err
		}
		for _, s := range stretches {
			// A step waits for its last evaluation.
			rounds := math.Ceil(float64(s.Width) / float64(a.pool.Size()))
			phases.Add(v.Label, s.Name, s.Episodes, seconds(s.Seconds), s.Width*e.Trials, seconds(s.Seconds*rounds/float64(s.Width)))
			if !s.Possible {
				total += s.Seconds * float64(e.Trials)
			}
		}
	}
	if survey != nil && survey.EpisodeSeconds > slowEpisode {
		fmt.Fprintf(a.stdout, "An episode of %s takes %v on one core. Better controllers may make it longer.\n\n", e.Task.Name, seconds(survey.EpisodeSeconds))
	} else {
		fmt.Fprintf(a.stdout, "The start of a trial on %s was timed on one core, with how it slows as networks and episodes grow.\n\n", e.Task.Name)
	}
	if err := phases.Write(a.stdout, table.Text); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "\nEpisodes and times are one trial's. All %s need about %v on one core, and at best %v on %d.\n",
		plural.Count(e.Trials*len(e.Variants), "trial"), seconds(total), seconds(total/float64(a.pool.Size())), a.pool.Size())
	return err
}

const (
	// From slowEpisode seconds on, the simulator is nearly all of a trial's cost, and too slow to try a trial on.
	slowEpisode = 0.25
	tryingTime  = 4 * time.Second
)

// seconds returns a duration with about three digits.
func seconds(s float64) time.Duration {
	d := time.Duration(min(s, 9e9) * float64(time.Second))
	return d.Round(min(time.Second, time.Duration(math.Pow10(max(0, len(fmt.Sprint(int64(d)))-3)))))
}
