package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/rollout"
	"github.com/evolane/evolane/run/progress"
	"github.com/evolane/evolane/run/session"
)

// sessionOptions are the flags that run and resume share.
type sessionOptions struct {
	until  string
	detach bool
	format *table.Format
}

func (o *sessionOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	o.format = formatFlag(cmd, table.Text, table.JSON)
	flags.String("trials", "", "`number` of trials of each variant")
	flags.String("episodes", "", "budget: the most episodes that each trial simulates, a `number` that includes its checks and tests")
	flags.String("evaluations", "", "budget: the `number` of true evaluations in each trial's search")
	flags.String("steps", "", "also stop a trial after this `number` of task steps")
	flags.String("target", "", "also stop a trial once fresh episodes confirm that it reaches this `score`")
	flags.String("held-out", "", "`number` of fresh episodes that score each trial's controller")
	flags.StringVar(&o.until, "until", "", "also stop all trials after this `duration`, such as 90m")
	flags.BoolVar(&o.detach, "detach", false, "leave the batch to a cluster's workers, and return at once")
}

// check returns the time limit, which is 0 for none.
func (o sessionOptions) check(a *app) (time.Duration, error) {
	if o.detach && a.temporal.HostPort == "" {
		return 0, wrongInput(errors.New("--detach leaves a batch to a cluster's workers, so it needs --temporal"))
	}
	if o.until == "" || o.until == none {
		return 0, nil
	}
	limit, err := time.ParseDuration(o.until)
	if err != nil || limit <= 0 {
		return 0, wrongInput(fmt.Errorf("--until: %q is not a duration such as 45s, 90m or 2h30m", o.until))
	}
	return limit, nil
}

// none lifts a stopping rule.
const none = "none"

func deadlineIn(limit time.Duration) time.Time {
	if limit == 0 {
		return time.Time{}
	}
	return time.Now().Add(limit).UTC()
}

// budgetOf returns the budget that binds first.
func budgetOf(stop experiment.Stop) (amount int, unit string) {
	if stop.EpisodesBindFirst() {
		return stop.Episodes, "episode"
	} else if stop.StepsBindFirst() {
		return stop.Steps, "step"
	}
	return stop.Evaluations, "evaluation"
}

// session runs a claimed batch with live progress, and says how it ended.
func (a *app) session(ctx context.Context, site *session.Site, b *results.Batch, plan artifacts.Plan, runner *rollout.Runner, o sessionOptions) error {
	var labels []string
	for _, v := range b.Experiment.Variants {
		labels = append(labels, v.Label)
	}
	if len(labels) > 6 {
		labels = []string{plural.Count(len(labels), "variant")}
	}
	fmt.Fprintf(a.stderr, "Batch %s: %s of %s on %s, %s each\n", b.Name,
		plural.Count(plan.Trials, "trial"), strings.Join(labels, ", "), b.Experiment.Task.Name, plural.Count(budgetOf(plan.Stop)))
	resume := a.commandOn(b.Stored, "resume", b.Name)
	if o.detach {
		if err := site.Submit(ctx, b, plan); err != nil {
			return fmt.Errorf("%w\nTo try again: %s --detach", err, resume)
		}
		fmt.Fprintf(a.stderr, "It runs once a worker takes it up; no worker is started here.\n  start one: %s\n  follow it: %s\n", a.commandOn(b.Stored, "worker"), a.command("status", b.Name))
		if *o.format == table.JSON {
			return a.printAsJSON(summary{Batch: b.Name})
		}
		_, err := fmt.Fprintln(a.stdout, b.Name)
		return err
	}

	display := progress.New(a.stderr)
	site.Machine.Warn = func(message string) { fmt.Fprintln(display, "warning:", message) }
	introduced := false
	last, err := site.Run(ctx, b, plan, runner, func(b *results.Batch) {
		if scheduler := b.Event.Value.Scheduler; !introduced && scheduler != nil && scheduler.UI != "" {
			fmt.Fprintln(display, "Workflow histories:", a.pages(b).Link(scheduler.UI))
		}
		introduced = true
		display.Show(b)
	})
	display.Close()
	if err != nil {
		return fmt.Errorf("batch %q stopped: %v\nTo go on: %s", b.Name, err, resume) //nolint:errorlint // Its cause must not decide the exit code.
	}
	switch event := last.Event.Value; event.Kind {
	case artifacts.Finished:
		return a.printSummary(ctx, last, *o.format)
	case artifacts.Started:
		return fmt.Errorf("batch %q was taken over by a process on %q", b.Name, event.Origin.Host)
	case artifacts.Failed:
		if strings.Contains(event.Error, activities.ErrAllFailed.Error()) {
			return fmt.Errorf("batch %q failed: %s", b.Name, event.Error)
		}
		return fmt.Errorf("batch %q failed: %s\nOnce that is mended: %s", b.Name, event.Error, resume)
	default:
		return fmt.Errorf("batch %q was %s. To go on: %s", b.Name, event.Kind, resume)
	}
}

// closeRunner ends a command's simulators, and reports the failures that they got past.
func (a *app) closeRunner(runner *rollout.Runner) {
	_ = runner.Close() // Their results are in.
	if retried := runner.Retried(); retried.Count > 0 {
		a.warn(retried.String())
	}
}
