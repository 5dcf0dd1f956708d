package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/acceptance"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/rollout"
)

type evaluateOptions struct {
	input    settings.Input
	episodes int
	// stage is the figure of a curriculum's stage, or nil for the last.
	stage *float64
	// episodeSeed, if set, is that of the one episode to play.
	episodeSeed *uint64
	// trace is the file for the episodes' steps, and report the folder for a page, if they are wanted.
	trace, report string
	baseline      bool
	sweep         []string
	bands         map[string]float64
}

// isTest says that the controller and the baseline play a grid, which may have one point.
func (o evaluateOptions) isTest() bool { return len(o.sweep) > 0 || o.report != "" }

// subject is a controller with the open task that it is to play.
type subject struct {
	experiment.Experiment
	opened     envs.Task
	controller export.Controller
	title      string
}

func (a *app) evaluateCommand() *cobra.Command {
	var o evaluateOptions
	cmd := &cobra.Command{
		Use:   "evaluate NAME | NETWORK TASK|FILE",
		Short: "Score a controller, or test it over a grid of the task's options",
		Long: `Score a batch's best controller on its task, or an exported JSON network on a task or on that of
an experiment file. With its batch's seed, the episodes are those behind held_out; another gives new ones.
With --sweep or --report, the baseline plays them too. The setting set_points adds offset,
overshoot, settling time and actuator travel.`,
		Example: `  evolane evaluate champion.json halfcheetah-v4 --episodes 1000 --seed 2
  evolane evaluate champion.json gym:HalfCheetah-v4
  evolane evaluate first --sweep options.parameters.mass=32,40,48 --report first-test`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && !strings.EqualFold(filepath.Ext(args[0]), ".json") {
				return nil
			}
			return takes("a network file, or "+aName, `a task (see "task list") or an experiment file`)(cmd, args)
		},
	}
	format, margin, flags := formatFlag(cmd), marginFlag(cmd), cmd.Flags()
	flags.String("episodes", "", fmt.Sprintf("`number` of episodes (default those behind held_out, 1 with --trace, or %d for each point)", sweptEpisodes))
	flags.String("seed", "", "the `number` that the episodes follow from (default the batch's or the file's, or 1)")
	flags.String("episode-seed", "", "play the one episode with this `seed`, as a worst case names it")
	stage := flags.Float64("stage", 0, "`stage` of the task's curriculum, as results show it (default the last)")
	flags.StringVar(&o.trace, "trace", "", "write each step's observation, action, reward and info to this CSV `file`")
	flags.BoolVar(&o.baseline, "baseline", false, "let the task's baseline play the network's episodes")
	flags.StringArrayVar(&o.input.Set, "set", nil, "set any setting, as `key=value`; repeatable")
	flags.StringArrayVar(&o.sweep, "sweep", nil, "test at each value of an option, as `options.key=a,b,c`; repeat it for a grid")
	flags.StringVar(&o.report, "report", "", "draw the test on a page in this `folder`")
	bands := flags.StringArray("band", nil, "error that counts as settled, as `measurement=width` (default 5% of an episode's largest step); repeatable")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("stage") {
			o.stage = stage
		}
		if err := o.readFlags(flags); err != nil {
			return wrongInput(err)
		}
		s, err := a.subject(cmd.Context(), args, o.input)
		if err == nil {
			err = margin(&s.controller)
		}
		if err != nil {
			return err
		}
		a.warnOfModel(s.Spec)
		if o.bands, err = parseBands(*bands, s.SetPoints); err != nil {
			return wrongInput(err)
		} else if o.isTest() {
			return a.sweep(cmd.Context(), s, o, *format)
		}
		return a.evaluate(cmd.Context(), s, o, *format)
	}
	return cmd
}

func (o *evaluateOptions) readFlags(flags *pflag.FlagSet) (err error) {
	text := func(name string) string { return flags.Lookup(name).Value.String() }
	o.episodes, err = settings.ParseCount(text("episodes"))
	if flags.Changed("episodes") && (err != nil || o.episodes < 1 || o.episodes > experiment.MaxHeldOut) {
		return fmt.Errorf("--episodes: %q is not a whole number from 1 to %d", text("episodes"), experiment.MaxHeldOut)
	}
	if flags.Changed("seed") {
		o.input.Flags = map[string]string{"seed": text("seed")}
	}
	if flags.Changed("episode-seed") {
		seed, err := strconv.ParseUint(text("episode-seed"), 10, 64)
		if err != nil {
			return fmt.Errorf("--episode-seed: %q is not a whole number from 0", text("episode-seed"))
		} else if flags.Changed("episodes") || flags.Changed("seed") {
			return errors.New("--episode-seed names one episode, so it takes neither --episodes nor --seed")
		}
		o.episodeSeed, o.episodes = &seed, 1
	}
	if o.isTest() && (o.baseline || o.trace != "") {
		return errors.New("--baseline and --trace are for one controller at one point, so they go with --set, and not with --sweep or --report")
	}
	return nil
}

// subject reads the arguments: a batch's name, or a network and a task.
func (a *app) subject(ctx context.Context, args []string, input settings.Input) (s subject, err error) {
	if s.title = filepath.Base(args[0]); len(args) == 1 {
		c, err := a.choose(ctx, args[0], selection{})
		if err != nil {
			return s, err
		}
		s.controller = c.Controller
		if s.Experiment, err = settings.Alter(c.batch.Experiment, input.Flags, input.Set); err == nil {
			err = a.reopen(ctx, &s)
		}
		return s, wrongInput(err)
	}
	if s.controller, err = settings.ReadNetwork(args[0]); err != nil {
		return s, wrongInput(err)
	}
	a.trustTyped(args[1])
	input.TaskOrFile, input.Environ, input.Access, input.Champion = args[1], os.Environ(), a.access, a.bestController
	loaded, err := settings.Open(ctx, input)
	s.Experiment, s.opened = loaded.Experiment, loaded.Task
	return s, wrongInput(err)
}

// reopen opens a subject's task as it is now defined, which need not be as its batch ran it.
func (a *app) reopen(ctx context.Context, s *subject) (err error) {
	if s.opened, err = catalogue.OpenTask(ctx, s.Task, a.access); err != nil {
		return err
	}
	s.Spec, s.Problem = s.opened.Spec(), rollout.Problem(s.opened)
	return s.SetPoints.Check(s.Problem)
}

func (a *app) evaluate(ctx context.Context, s subject, o evaluateOptions, format table.Format) error {
	e := s.Experiment
	requests, err := o.requests(s)
	if err != nil {
		return wrongInput(err)
	}
	runner := rollout.New(s.opened, a.pool, e.Simulator)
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
		test := acceptance.Test{Gauge: acceptance.NewGauge(e.Spec, e.SetPoints, o.bands)}
		if err := test.Add(e.Problem, requests, results); err != nil {
			return wrongInput(err)
		}
		a.addFigures(&scores, &test)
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

// addFigures adds the means of a test with one side at one point to a table of one row.
func (a *app) addFigures(t *table.Table, test *acceptance.Test) {
	side := test.Points[0].Sides[0]
	for _, figure := range test.Gauge.Figures()[1:] {
		t.Columns, t.Rows[0] = append(t.Columns, figure.String()), append(t.Rows[0], side.Cell(figure))
	}
	if side.BadInputs > 0 {
		a.warn(fmt.Sprintf("in %s an input was far outside its range in training, so the controller read its last good value, as its exports do (see --margin)", plural.Count(side.BadInputs, "episode")))
	}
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

func (o evaluateOptions) requests(s subject) ([]evolve.Request, error) {
	e, controller := s.Experiment, s.controller
	traced := o.trace != "" || len(e.SetPoints) > 0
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
	case traced && float64(episodes)*float64(e.Spec.MaxSteps)*float64(e.Spec.Observations+e.Spec.Actions.Size()) > mostTraced:
		return nil, fmt.Errorf("--trace and set_points hold up to %d observed values and actions, and these episodes may have more: lower --episodes or the step limit", int(mostTraced))
	}
	requests := e.HeldOutRequests(origin.Trial, controller.Genome, stage, episodes)
	var accepted *envs.Ranges
	if e.Problem.StepRewards {
		accepted = controller.Trained.Accepted()
	}
	for i := range requests {
		if requests[i].Trace, requests[i].Accept = traced, accepted; o.baseline {
			requests[i].Policy = evolve.Baseline
		}
	}
	if o.episodeSeed != nil {
		requests[0].Seed = *o.episodeSeed
	}
	cutSeeds(s.opened, requests)
	return requests, nil
}

// count returns the number of episodes, which by default is that behind the network's held_out.
func (o evaluateOptions) count(e experiment.Experiment, origin *export.Origin) int {
	switch {
	case o.episodes > 0:
		return o.episodes
	case o.trace != "":
		return 1
	case o.isTest():
		return sweptEpisodes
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
