package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/replay"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
)

type resultsOptions struct {
	format                    *table.Format
	curves, log, heldOutCurve bool
	verdict                   bool
	// budget is 0 for the batch's own.
	budget int
}

func (a *app) resultsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "results NAME", Short: "Print a batch's results, a row for each trial", Args: takes(aName)}
	o, flags := resultsOptions{format: formatFlag(cmd)}, cmd.Flags()
	flags.BoolVar(&o.curves, "curves", false, "print a row for each generation or round")
	flags.BoolVar(&o.log, "evaluations-log", false, "print a row for each true evaluation")
	flags.BoolVar(&o.heldOutCurve, "held-out-curve", false, "print the trials as they stood at each tenth of their evaluations, tested on fresh episodes")
	flags.BoolVar(&o.verdict, "verdict", false, "print what the batch's run ended with")
	at := atEvaluationsFlag(cmd, "print the figures as they stood at this earlier `budget`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if o.budget, err = at(); err != nil {
			return err
		}
		if views := slices.DeleteFunc([]bool{o.curves, o.log, o.heldOutCurve, o.verdict}, func(on bool) bool { return !on }); len(views) > 1 {
			return wrongInput(errors.New("choose one of --curves, --evaluations-log, --held-out-curve and --verdict"))
		}
		if o.verdict && (o.budget > 0 || *o.format == table.CSV) {
			return wrongInput(errors.New("--verdict takes neither --at-evaluations nor --format csv"))
		}
		return a.results(cmd.Context(), args[0], o)
	}
	return cmd
}

// atEvaluationsFlag adds --at-evaluations, and returns what reads it. Without the flag the budget is 0.
func atEvaluationsFlag(cmd *cobra.Command, usage string) func() (int, error) {
	const name = "at-evaluations"
	text := cmd.Flags().String(name, "", usage)
	return func() (int, error) {
		if !cmd.Flags().Changed(name) {
			return 0, nil
		}
		budget, err := settings.ParseCount(*text)
		if err != nil || budget < 1 {
			return 0, wrongInput(fmt.Errorf("--%s: %q is not a whole number from 1", name, *text))
		}
		return budget, nil
	}
}

func (a *app) results(ctx context.Context, name string, o resultsOptions) error {
	b, err := a.load(ctx, name)
	if err != nil {
		return err
	}
	var rows table.Table
	switch {
	case o.verdict && b.Digest() == "":
		return fmt.Errorf("batch %q has not finished, so it has no verdict. To see how far it is: %s", name, a.command("status", name))
	case o.verdict:
		return a.printSummary(ctx, b, *o.format)
	case o.log:
		return writeEvaluations(ctx, a.stdout, b, o.budget, *o.format)
	case o.curves:
		rows, err = curveTable(ctx, b, o.budget, *o.format)
	default:
		var trials []results.Trial
		if trials, err = a.trialsAt(ctx, b, o); err == nil {
			rows, err = trialTable(ctx, b, trials, *o.format)
		}
	}
	if err != nil {
		return err
	}
	return rows.Write(a.stdout, *o.format)
}

// budgets returns the evaluations after which a trial is wanted.
func (o resultsOptions) budgets(t results.Trial) (budgets []int) {
	if !o.heldOutCurve {
		return []int{o.budget}
	}
	whole := min(t.Head.Progress.Evaluations, cmp.Or(o.budget, math.MaxInt))
	for tenths := 1; tenths <= 10 && whole > 0; tenths++ {
		budgets = append(budgets, (whole*tenths+9)/10)
	}
	return budgets
}

// trialsAt leaves held-out scores out if the task cannot be simulated here.
func (a *app) trialsAt(ctx context.Context, b *results.Batch, o resultsOptions) ([]results.Trial, error) {
	if o.budget == 0 && !o.heldOutCurve {
		return b.Trials, nil
	}
	var runner *rollout.Runner
	simulator := sync.OnceValue(func() replay.Restorer {
		var err error
		if runner, err = monitor.OpenRunner(ctx, b.Stored, a.access, a.pool); err != nil {
			a.warn(fmt.Sprintf("the controllers of that budget cannot be tested, so held_out is empty: %v", err))
			return replay.Restorer{}
		}
		return replay.Restorer{Batch: b.Stored, Pool: a.pool, Simulate: runner.Results, Skipped: func(err error) { a.warn(err.Error()) }}
	})
	defer func() {
		if runner != nil {
			_ = runner.Close() // Its results are in.
		}
	}()
	lists, err := artifacts.Gather(ctx, len(b.Trials), func(ctx context.Context, i int) (list []results.Trial, _ error) {
		for _, budget := range o.budgets(b.Trials[i]) {
			if len(list) > 0 && list[len(list)-1].Head.Progress.Evaluations >= budget {
				continue
			}
			then, err := b.At(ctx, b.Trials[i], budget, simulator)
			if err != nil {
				return nil, err
			}
			list = append(list, then)
		}
		return list, nil
	})
	return slices.Concat(lists...), err
}

// column is a name and how to get its cell from a row.
type column[Row any] struct {
	name string
	cell func(Row) any
}

func tabulate[Row any](columns []column[Row], rows []Row) table.Table {
	t := table.Table{Rows: make([][]any, len(rows))}
	for _, c := range columns {
		t.Columns = append(t.Columns, c.name)
		for i, row := range rows {
			t.Rows[i] = append(t.Rows[i], c.cell(row))
		}
	}
	return t
}

// point is a trial at one of its rows, or where it stands.
type point struct {
	*results.Trial
	logbook.Row
	// standing is nil where no column needs it.
	standing *heldout.Standing
	cost     results.Cost
}

func (p point) ofChampion(cell any) any {
	if p.Champion == 0 {
		return nil
	}
	return cell
}

func (p point) ofTest(cell any) any {
	if p.standing.HeldOut.Episodes == 0 {
		return nil
	}
	return cell
}

// identity returns the columns that say which trial a row belongs to.
func identity(e experiment.Experiment, format table.Format) []column[point] {
	columns := []column[point]{{"algorithm", func(p point) any { return p.Variant.Algorithm }}}
	if format != table.Text || slices.ContainsFunc(e.Variants, func(v experiment.Variant) bool { return v.Label != v.Algorithm }) {
		columns = append(columns, column[point]{"variant", func(p point) any { return p.Variant.Label }})
	}
	for _, key := range e.VariedKeys() {
		if key != "algorithm" {
			columns = append(columns, column[point]{key, func(p point) any { return p.Variant.Varied[key] }})
		}
	}
	return append(columns, column[point]{"trial", func(p point) any { return p.ID.Number }})
}

func stageColumn(e experiment.Experiment) []column[point] {
	stages := e.Spec.Stages
	if len(stages) == 0 {
		return nil
	}
	return []column[point]{{"stage", func(p point) any { return stages[min(max(p.Stage, 0), len(stages)-1)] }}}
}

func trialTable(ctx context.Context, b *results.Batch, trials []results.Trial, format table.Format) (table.Table, error) {
	costs := b.Costs(trials)
	points, err := artifacts.Gather(ctx, len(trials), func(ctx context.Context, i int) (point, error) {
		p := point{Trial: &trials[i], Row: logbook.Row{Progress: trials[i].Head.Progress}, cost: costs[i]}
		if format == table.Text && len(b.Experiment.Spec.Limits) == 0 {
			return p, nil
		}
		standing, err := b.Standing(ctx, trials[i])
		p.standing = &standing
		return p, err
	})
	if err != nil {
		return table.Table{}, err
	}
	columns := append(identity(b.Experiment, format), []column[point]{
		{"done", func(p point) any { return p.Done }},
		{"evaluations", func(p point) any { return p.Evaluations }},
		{"steps", func(p point) any { return p.Steps }},
		{"best", func(p point) any { return p.ofChampion(p.Best) }},
		{"held_out", func(p point) any { return table.Optional(p.HeldOut()) }},
	}...)
	if rate := b.Experiment.Spec.Rate; rate != "" {
		columns = append(columns, column[point]{rate, func(p point) any {
			if p.HeldOut() == nil {
				return nil
			}
			return p.Head.HeldOut.Rate
		}})
	}
	columns = append(append(columns, stageColumn(b.Experiment)...), []column[point]{
		{"nodes", func(p point) any { nodes, _ := p.Head.ControllerSize(); return p.ofChampion(nodes) }},
		{"links", func(p point) any { _, links := p.Head.ControllerSize(); return p.ofChampion(links) }},
	}...)
	heldOutFailures := func(p point) any {
		if p.Head.HeldOut == nil {
			return 0
		}
		return p.Head.HeldOut.Failures
	}
	if format != table.Text || slices.ContainsFunc(points, func(p point) bool { return p.Failures > 0 || heldOutFailures(p) != 0 }) {
		columns = append(columns, column[point]{"failures", func(p point) any { return p.Failures }}, column[point]{"held_out_failures", heldOutFailures})
	}
	if columns = append(columns, limitColumns(b, format)...); format == table.Text {
		columns = append(columns, column[point]{"simulated", func(p point) any { return p.cost.Total }})
	}
	columns = append(columns, column[point]{"digest", func(p point) any { return table.Digest(p.Digest) }})
	if format != table.Text {
		final := func(p point) artifacts.Final { return *cmp.Or(p.Head.Final, &artifacts.Final{}) }
		columns = append(columns, []column[point]{
			{"final_episodes", func(p point) any { return final(p).Episodes }},
			{"final_steps", func(p point) any { return final(p).Steps }},
		}...)
		columns = slices.Concat(columns, standingColumns(b.Experiment), []column[point]{
			{"simulated", func(p point) any { return p.cost.Total }},
			{"simulated_checks", func(p point) any { return p.cost.Checks }},
			{"simulated_search", func(p point) any { return p.cost.Search }},
			{"simulated_final", func(p point) any { return p.cost.Final }},
			{"simulated_held_out", func(p point) any { return p.cost.HeldOut }},
			{"simulated_rivals", func(p point) any { return p.cost.Rivals }},
			{"early_ends", func(p point) any { return p.ofTest(p.standing.EarlyEnds) }},
		})
		if b.Experiment.Problem.Baseline {
			columns = append(columns, column[point]{"baseline_early_ends", func(p point) any {
				if baseline := p.standing.Rival(evolve.Baseline); baseline.Episodes > 0 {
					return baseline.EarlyEnds
				}
				return nil
			}})
		}
	}
	return tabulate(columns, points), nil
}

// limitColumns count the episodes that passed a limit, if the task has any.
func limitColumns(b *results.Batch, format table.Format) []column[point] {
	if len(b.Experiment.Spec.Limits) == 0 {
		return nil
	}
	columns := []column[point]{{"violations", func(p point) any { return table.Optional(p.standing.Violations) }}}
	if b.Experiment.Problem.Baseline && format != table.Text {
		columns = append(columns, column[point]{"baseline_violations", func(p point) any { return table.Optional(p.standing.Rival(evolve.Baseline).Violations) }})
	}
	columns = append(columns, column[point]{"training_violations", func(p point) any { return b.Training(*p.Trial).Violations }})
	if format != table.Text {
		columns = append(columns, column[point]{"training_early_ends", func(p point) any { return b.Training(*p.Trial).EarlyEnds }})
	}
	return columns
}

func standingColumns(e experiment.Experiment) []column[point] {
	withInterval := func(name string, of func(point) heldout.Mean) []column[point] {
		return []column[point]{
			{name + "_low", func(p point) any { return table.Optional(of(p).Low) }},
			{name + "_high", func(p point) any { return table.Optional(of(p).High) }},
		}
	}
	columns := append(withInterval("held_out", func(p point) heldout.Mean { return p.standing.HeldOut }),
		column[point]{"held_out_episodes", func(p point) any { return p.standing.HeldOut.Episodes }})
	if !e.Problem.Baseline {
		return columns
	}
	baseline := func(p point) heldout.Rival { return p.standing.Rival(evolve.Baseline) }
	return slices.Concat(columns, []column[point]{
		{"baseline", func(p point) any { return table.Optional(baseline(p).Value) }},
		{"lead", func(p point) any { return table.Optional(baseline(p).Lead.Value) }},
	}, withInterval("lead", func(p point) heldout.Mean { return baseline(p).Lead }))
}

// curveTable cuts each curve at a budget, unless that is 0.
func curveTable(ctx context.Context, b *results.Batch, budget int, format table.Format) (table.Table, error) {
	curves, err := artifacts.Gather(ctx, len(b.Trials), func(ctx context.Context, i int) ([]logbook.Row, error) { return b.Curve(ctx, b.Trials[i]) })
	var points []point
	for i, curve := range curves {
		for _, row := range curve {
			if points = append(points, point{Trial: &b.Trials[i], Row: row}); budget > 0 && row.Evaluations >= budget {
				break
			}
		}
	}
	// The prefix keeps an algorithm's names apart from those of the other columns.
	var figures []column[point]
	for _, name := range logbook.FigureNames(curves...) {
		figures = append(figures, column[point]{"figure_" + table.ForPeople(name), func(p point) any { return table.Optional(p.Report.Figure(name)) }})
	}
	var violations []column[point]
	if len(b.Experiment.Spec.Limits) > 0 {
		violations = []column[point]{{"training_violations", func(p point) any { return p.Violations }}}
	}
	return tabulate(slices.Concat(identity(b.Experiment, format), []column[point]{
		{"evaluations", func(p point) any { return p.Evaluations }},
		{"phase", func(p point) any { return p.Row.Phase }},
		{"best", func(p point) any { return p.ofChampion(p.Best) }},
		{"nodes", func(p point) any { return p.ofChampion(p.Nodes) }},
		{"links", func(p point) any { return p.ofChampion(p.Links) }},
		{"steps", func(p point) any { return p.Steps }},
		{"mean_fitness", func(p point) any { return p.MeanFitness }},
		{"mean_nodes", func(p point) any { return p.MeanNodes }},
		{"mean_links", func(p point) any { return p.MeanLinks }},
		{"mean_step", func(p point) any { return p.MeanStep }},
		{"species", func(p point) any { return p.Species }},
		{"rank_correlation", func(p point) any { return table.Optional(p.RankCorrelation) }},
		{"failures", func(p point) any { return p.Failures }},
	}, violations, stageColumn(b.Experiment), figures), points), err
}
