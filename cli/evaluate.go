package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/rollout"
)

type evaluateOptions struct {
	input    settings.Input
	episodes int
	// stage is the figure of a curriculum's stage, or nil for the last.
	stage *float64
	// trace is the file for the episodes' steps, if they are wanted.
	trace    string
	baseline bool
}

func (a *app) evaluateCommand() *cobra.Command {
	var o evaluateOptions
	cmd := &cobra.Command{
		Use:   "evaluate NETWORK TASK|FILE",
		Short: "Score an exported JSON network",
		Long: `Score an exported JSON network on a task, or on the task of an experiment file.
With its batch's seed, the episodes are those behind held_out; another gives new ones.`,
		Example: `  evolane evaluate champion.json halfcheetah-v4 --episodes 1000 --seed 2
  evolane evaluate champion.json gym:HalfCheetah-v4`,
		Args: takes("a network file", `a task (see "task list") or an experiment file`),
	}
	format, flags := formatFlag(cmd), cmd.Flags()
	episodes := flags.String("episodes", "", "`number` of episodes (default those behind held_out, or 1 with --trace)")
	seed := flags.String("seed", "", "the `number` that the episodes follow from (default 1)")
	stage := flags.Float64("stage", 0, "`stage` of the task's curriculum, as results show it (default the last)")
	flags.StringVar(&o.trace, "trace", "", "write each step's observation, action, reward and info to this CSV `file`")
	flags.BoolVar(&o.baseline, "baseline", false, "let the task's baseline play the network's episodes")
	flags.StringArrayVar(&o.input.Set, "set", nil, "set any setting, as `key=value`; repeatable")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		o.episodes, err = settings.ParseCount(*episodes)
		if flags.Changed("episodes") && (err != nil || o.episodes < 1 || o.episodes > experiment.MaxHeldOut) {
			return wrongInput(fmt.Errorf("--episodes: %q is not a whole number from 1 to %d", *episodes, experiment.MaxHeldOut))
		}
		if o.input.TaskOrFile = args[1]; flags.Changed("seed") {
			o.input.Flags = map[string]string{"seed": *seed}
		}
		if flags.Changed("stage") {
			o.stage = stage
		}
		controller, err := settings.ReadNetwork(args[0])
		if err != nil {
			return wrongInput(err)
		}
		return a.evaluate(cmd.Context(), controller, o, *format)
	}
	return cmd
}

func (a *app) evaluate(ctx context.Context, controller export.Controller, o evaluateOptions, format table.Format) error {
	a.trustTyped(o.input.TaskOrFile)
	o.input.Environ, o.input.Access, o.input.Champion = os.Environ(), a.access, a.bestController
	loaded, err := settings.Open(ctx, o.input)
	if err != nil {
		return wrongInput(err)
	}
	e := loaded.Experiment
	requests, err := o.requests(e, controller)
	if err != nil {
		return wrongInput(err)
	}
	runner := rollout.New(loaded.Task, a.pool, e.Simulator)
	defer a.closeRunner(runner)
	return a.pool.Hold(ctx, func() error {
		results, err := runner.Results(ctx, requests)
		if err == nil && o.trace != "" {
			err = writeTraces(o.trace, results)
		}
		if err != nil {
			return err
		}
		scores, err := scoreTable(e.Spec, results)
		if err != nil {
			return err
		}
		own, baseline := heldout.ConductOf(e.Problem, results), heldout.Conduct{}
		addConduct(&scores, "", own)
		// The baseline doubles the cost, so it plays only if there is something to compare.
		if e.Problem.Baseline && !o.baseline && (own.Violations != nil || own.EarlyEnds > 0) {
			theirs, err := runner.Results(ctx, heldout.Requests(e.Problem, evolve.Baseline, requests))
			if err != nil {
				return err
			}
			baseline = heldout.ConductOf(e.Problem, theirs)
			addConduct(&scores, "baseline_", baseline)
		}
		if err := scores.Write(a.stdout, format); err != nil || format != table.Text || own.Violations == nil {
			return err
		}
		fmt.Fprintln(a.stdout)
		if err := limitsTable(own, baseline).Write(a.stdout, format); err != nil {
			return err
		}
		_, err = fmt.Fprintln(a.stdout, wrap(own.Evidence(len(results))))
		return err
	})
}

// addConduct adds columns to a table of one row.
func addConduct(t *table.Table, prefix string, c heldout.Conduct) {
	if c.Violations != nil {
		t.Columns, t.Rows[0] = append(t.Columns, prefix+"violations"), append(t.Rows[0], *c.Violations)
	}
	t.Columns, t.Rows[0] = append(t.Columns, prefix+"early_ends"), append(t.Rows[0], c.EarlyEnds)
}

// trustTyped takes a task that was named on the command line for consent to run
// its code. A file or a stored batch may be someone else's.
func (a *app) trustTyped(taskOrFile string) {
	if catalogue.RunsCode(experiment.TaskDefinition{Name: taskOrFile}) && !a.access.AllowCommand {
		a.access.AllowCommand, a.given = true, append(a.given, consentFlag)
	}
}

func (o evaluateOptions) requests(e experiment.Experiment, controller export.Controller) ([]evolve.Request, error) {
	if differences := controller.Differences(e.Spec); differences != nil {
		return nil, fmt.Errorf("the network does not fit task %q: %s", e.Spec.Name, strings.Join(differences, "; "))
	}
	stage := max(0, len(e.Spec.Stages)-1)
	if o.stage != nil {
		if stage = slices.Index(e.Spec.Stages, *o.stage); stage < 0 {
			return nil, fmt.Errorf("--stage %g: the stages of task %q are %v", *o.stage, e.Spec.Name, e.Spec.Stages)
		}
	}
	origin := cmp.Or(controller.Origin, &export.Origin{Trial: 1})
	episodes := o.count(e, origin)
	switch {
	case o.baseline && !e.Problem.Baseline:
		return nil, fmt.Errorf("--baseline: task %q names none", e.Spec.Name)
	case o.trace != "" && !e.Problem.StepRewards:
		return nil, fmt.Errorf("--trace: task %q scores whole episodes, and shows no steps", e.Spec.Name)
	case o.trace != "" && float64(episodes)*float64(e.Spec.MaxSteps)*float64(e.Spec.Observations+e.Spec.Actions.Size()) > mostTraced:
		return nil, fmt.Errorf("--trace holds up to %d observed values and actions, and these episodes may have more: lower --episodes or the step limit", int(mostTraced))
	}
	requests := e.HeldOutRequests(origin.Trial, controller.Genome, stage, episodes)
	for i := range requests {
		if requests[i].Trace = o.trace != ""; o.baseline {
			requests[i].Policy = evolve.Baseline
		}
	}
	return requests, nil
}

// count returns the number of episodes, which by default is that behind the network's held_out.
func (o evaluateOptions) count(e experiment.Experiment, origin *export.Origin) int {
	switch {
	case o.episodes > 0:
		return o.episodes
	case o.trace != "":
		return 1
	case e.HeldOutShare > 0:
		return min(max(1, cmp.Or(origin.HeldOut, e.HeldOut)), experiment.MaxHeldOut)
	}
	return max(1, e.HeldOut)
}

// scoreTable leaves failed episodes out of its figures, as held_out does.
func scoreTable(spec envs.Spec, results []evolve.Result) (table.Table, error) {
	var scores []float64
	steps := 0
	for _, result := range results {
		if !result.Failed {
			scores, steps = append(scores, result.Fitness), steps+result.Steps
		}
	}
	if scores == nil {
		return table.Table{}, errors.New("every episode failed: the simulator crashed, or gave a number that is not finite")
	}
	summary, n := artifacts.Summarise(results), float64(len(scores))
	spread := make([]any, 3)
	if _, sd := stats.MeanSD(scores); n > 1 {
		low, high := stats.MeanInterval(scores)
		spread = []any{low, high, sd}
	}
	t := table.Table{Columns: []string{"episodes", "failures", "mean", "ci95_low", "ci95_high", "sd", "min", "max", "mean_steps"}}
	row := slices.Concat([]any{summary.Episodes, summary.Failures, summary.Mean}, spread, []any{slices.Min(scores), slices.Max(scores), float64(steps) / n})
	if spec.Rate != "" {
		t.Columns, row = append(t.Columns, spec.Rate), append(row, summary.Rate)
	}
	t.Add(row...)
	return t, nil
}
