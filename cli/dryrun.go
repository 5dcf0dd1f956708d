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
	"github.com/evolane/evolane/run/forecast"
)

// dryRun prints what each phase would take.
func (a *app) dryRun(ctx context.Context, e experiment.Experiment, task envs.Task) error {
	survey, err := a.survey(ctx, e, task)
	if err != nil {
		return err
	}
	forecaster := forecast.New(e, task, survey)
	defer forecaster.Close()
	cores, trials := float64(a.pool.Size()), float64(e.Trials*len(e.Variants))
	phases := table.Table{Columns: []string{"variant", "phase", "episodes", "time on one core", "workers kept busy", fmt.Sprintf("time on %d", a.pool.Size())}}
	var episodes, total, longest float64
	for i, v := range e.Variants {
		stretches, err := forecaster.Trial(ctx, i, max(tryingTime/time.Duration(len(e.Variants)), tryingTime/16))
		if err != nil {
			return err
		}
		var all forecast.Stretch
		var alone float64
		for _, s := range stretches {
			// A step waits for its last evaluation.
			wide := s.Seconds - s.Simulating + s.Simulating*math.Ceil(float64(s.Width)/cores)/float64(s.Width)
			times := float64(e.Trials)
			if s.Shared {
				times /= trials
			}
			phases.Add(v.Label, s.Name, s.Episodes, seconds(s.Seconds), s.Width*max(1, int(times)), seconds(wide))
			if !s.Possible {
				all.Episodes, all.Seconds, alone = all.Episodes+s.Episodes, all.Seconds+s.Seconds, alone+wide
				episodes, total = episodes+float64(s.Episodes)*times, total+s.Seconds*times
			}
		}
		phases.Add(v.Label, "a whole trial", all.Episodes, seconds(all.Seconds), nil, seconds(alone))
		longest = max(longest, alone)
	}
	fmt.Fprintf(a.stdout, "The start of a trial on %s was timed on one core. Better controllers may make episodes longer or shorter.\n\n", e.Task.Name)
	if err := phases.Write(a.stdout, table.Text); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "\nThe batch of %s simulates about %.0f episodes. It needs about %v on one core, and at best %v on %d.\n",
		plural.Count(int(trials), "trial"), episodes, seconds(forecast.StartSeconds+total), seconds(forecast.StartSeconds+max(total/cores, longest)), a.pool.Size())
	return err
}

const tryingTime = 5 * time.Second

// seconds returns a duration with about three digits.
func seconds(s float64) time.Duration {
	d := time.Duration(min(s, 9e9) * float64(time.Second))
	return d.Round(min(time.Second, time.Duration(math.Pow10(max(0, len(fmt.Sprint(int64(d)))-3)))))
}
