package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
)

type runOptions struct {
	sessionOptions
	input  settings.Input
	name   string
	dryRun bool
}

// settingOfFlag holds the flags that are not named after their settings.
var settingOfFlag = map[string]string{"episodes": "episode_budget", "held-out": "held_out"}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run TASK|FILE",
		Short: "Run a batch of trials",
		Long: `Run a batch of trials. A task's name brings its paper's settings and number of trials.
An experiment file (YAML, TOML or JSON; see "init") overrides those, EVOLANE_*
variables override the file, and flags override everything.`,
		Example: `  evolane run halfcheetah-v4
  evolane run cartpole-swingup --algorithm mbeann,sa-mbeann --trials 5 --set population=100
  evolane run study.yaml --sweep mutation.add_node=0.01,0.03,0.1 --name nodes`,
		Args: takes(`a task (see "task list") or an experiment file`),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.input.TaskOrFile, o.input.Flags = args[0], map[string]string{}
			for _, name := range []string{"seed", "trials", "episodes", "evaluations", "steps", "target", "held-out"} {
				if f := cmd.Flags().Lookup(name); f.Changed {
					o.input.Flags[cmp.Or(settingOfFlag[name], name)] = f.Value.String()
				}
			}
			if o.dryRun && cmd.Flags().Changed("format") {
				return wrongInput(errors.New("--dry-run has no results to print in a --format"))
			}
			if names, _ := cmd.Flags().GetStringArray("algorithm"); len(names) > 0 {
				o.input.Flags["algorithm"] = strings.Join(names, ",")
			}
			if cmd.Flags().Changed("name") && o.name == "" {
				return fmt.Errorf(`name "": %w`, artifacts.ErrBadName)
			}
			return a.run(cmd.Context(), o)
		},
	}
	o.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringArray("algorithm", nil, "`names` of the algorithms to run, with commas")
	flags.String("seed", "", "the `number` that all randomness follows from (default 1)")
	flags.StringVar(&o.name, "name", "", "`name` of the batch (default generated)")
	flags.StringArrayVar(&o.input.Set, "set", nil, "set any setting, as `key=value`; repeatable")
	flags.StringArrayVar(&o.input.Sweep, "sweep", nil, "run a variant for each value of `key=a,b,c`; repeat it for a grid")
	flags.BoolVar(&o.dryRun, "dry-run", false, "time the task, print what the batch would take, and store nothing")
	return cmd
}

func (a *app) run(ctx context.Context, o runOptions) error {
	limit, err := o.check(a)
	if err != nil {
		return err
	}
	a.trustTyped(o.input.TaskOrFile)
	o.input.Environ, o.input.Access, o.input.Champion = os.Environ(), a.access, a.bestController
	o.input.Batches = a.storedEpisodes
	loaded, err := settings.Open(ctx, o.input)
	if err != nil {
		return wrongInput(err)
	}
	for _, warning := range loaded.Warnings {
		a.warn(warning)
	}
	e, task := loaded.Experiment, loaded.Task
	runner := rollout.New(task, a.pool, e.Simulator)
	defer a.closeRunner(runner)
	if o.dryRun {
		return a.dryRun(ctx, e, task)
	}

	site, err := a.site(ctx)
	if err != nil {
		return err
	}
	if o.name == "" {
		o.name = generateName(e.Task.Name)
	}
	if err := artifacts.CheckName(ctx, site.Store, o.name); errors.Is(err, artifacts.ErrNameInUse) {
		if taken, unreadable := artifacts.Open(ctx, site.Store, o.name); unreadable == nil {
			return fmt.Errorf("%w: choose another, or go on with: %s", err, a.commandOn(taken, "resume", o.name))
		}
		return fmt.Errorf("%w: choose another", err)
	} else if err != nil {
		return wrongInput(err)
	}
	if err := a.checkWritable(ctx); err != nil {
		return err
	}
	survey, err := a.survey(ctx, e, task)
	if err != nil {
		return err
	}
	stored, err := artifacts.Create(ctx, site.Store, o.name, e, survey)
	if err != nil {
		return err
	}
	stored.Experiment.Problem.Model = e.Problem.Model
	if err := monitor.RecordFiles(ctx, stored, task); err != nil {
		return err
	}
	b, err := results.ReadBegun(ctx, stored)
	if err != nil {
		return err
	}
	plan := b.Event.Value.Plan
	plan.Deadline = deadlineIn(limit)
	if !o.detach {
		var release func()
		if b, release, err = site.Claim(ctx, b); err != nil {
			return err
		}
		defer release()
	}
	return a.session(ctx, site, b, plan, runner, o.sessionOptions)
}

var (
	unfitForName = regexp.MustCompile(`[^A-Za-z0-9]+`)
	moduleInTask = regexp.MustCompile(`:.*:`)
)

func generateName(task string) string {
	slug := unfitForName.ReplaceAllString(moduleInTask.ReplaceAllString(task, ":"), "-")
	return strings.TrimLeft(fmt.Sprintf("%.50s-%s-%.4s", slug, time.Now().Format("20060102"), artifacts.NewID()), "-")
}
