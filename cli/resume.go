package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/replay/monitor"
)

func (a *app) resumeCommand() *cobra.Command {
	var o sessionOptions
	cmd := &cobra.Command{
		Use:   "resume NAME",
		Short: "Go on with a batch, exactly as if it had never stopped",
		Long: `Go on with a batch, exactly as if it had never stopped. With a larger budget, more trials
or more held-out episodes it ends as a run with those would have, except that --episodes also
counts the tests at its earlier ends. "none" lifts --episodes, --steps, --target or --until.
No other setting can change.`,
		Args: takes(aName),
		RunE: func(cmd *cobra.Command, args []string) error { return a.resume(cmd.Context(), args[0], cmd.Flags(), o) },
	}
	o.addFlags(cmd)
	return cmd
}

func (a *app) resume(ctx context.Context, name string, flags *pflag.FlagSet, o sessionOptions) error {
	limit, err := o.check(a)
	if err != nil {
		return err
	}
	b, err := a.loadBegun(ctx, name)
	if err != nil {
		return err
	}
	if b.Event.Value.Kind == artifacts.Deleted {
		return fmt.Errorf("batch %q is partly deleted: finish that with %s", name, a.command("delete", name))
	}
	if err := provenance.CheckAlgorithms(b.Experiment.Variants); err != nil {
		return fmt.Errorf("batch %q cannot go on: %w", name, err)
	}
	plan, err := changePlan(ctx, b, flags)
	if err != nil {
		return wrongInput(err)
	}
	moreTime := o.until != "" && !plan.Deadline.IsZero()
	if b.State(a.data) == results.Finished && reflect.DeepEqual(plan, b.Event.Value.Plan) && !moreTime {
		_, unit := budgetOf(plan.Stop)
		fmt.Fprintf(a.stderr, "Batch %s has finished. A larger --%ss or --trials would extend it.\n", name, unit)
		return a.printSummary(ctx, b, *o.format)
	}
	if err := checkNothingLost(ctx, b.Stored); err != nil {
		return err
	}
	site, err := a.site(ctx)
	if err == nil {
		err = a.checkWritable(ctx)
	}
	if err != nil {
		return err
	}
	b, release, err := site.Claim(ctx, b)
	if err != nil {
		return err
	}
	defer release()
	// Another process may have changed the plan before this one's claim.
	if plan, err = changePlan(ctx, b, flags); err != nil {
		return wrongInput(err)
	}
	runner, err := monitor.OpenToResume(ctx, b.Stored, a.access, a.pool, a.warn)
	if err != nil {
		return fmt.Errorf("batch %q cannot go on: %w", name, err)
	}
	defer a.closeRunner(runner)
	// More held-out episodes alone test the trials where a deadline left them.
	retest := b.Event.Value.Plan
	if retest.HeldOut = plan.HeldOut; o.until != "" {
		plan.Deadline = deadlineIn(limit)
	} else if b.Digest() == "" || !reflect.DeepEqual(plan, retest) {
		plan.Deadline = carriedDeadline(b)
	}
	a.tellChanges(b.Event.Value.Plan, plan)
	goesOn := func(t results.Trial) bool { return !b.DoneUnder(plan, t) }
	if plan.Stop.Evaluations != b.Event.Value.Plan.Stop.Evaluations && plan.Trials == b.Experiment.Trials && len(b.Trials) == b.Planned() &&
		!slices.ContainsFunc(b.Trials, goesOn) {
		a.warn("every trial meets a stopping rule already, so none goes further: raise or lift --episodes, --steps or --target too")
	}
	return a.session(ctx, site, b, plan, runner, o)
}

// changePlan returns a batch's plan with the flags that were given.
func changePlan(ctx context.Context, b *results.Batch, flags *pflag.FlagSet) (artifacts.Plan, error) {
	old := b.Event.Value.Plan
	plan := old
	var err error
	flags.Visit(func(f *pflag.Flag) {
		var wrong error
		switch text := f.Value.String(); {
		case f.Name == "trials":
			plan.Trials, wrong = settings.ParseCount(text)
		case f.Name == "held-out":
			if plan.HeldOut, wrong = settings.ParseCount(text); wrong == nil {
				wrong = checkHeldOutRises(b, plan.HeldOut)
			}
		case f.Name == "evaluations":
			plan.Stop.Evaluations, wrong = settings.ParseCount(text)
		case f.Name == "episodes" && text == none:
			plan.Stop.Episodes = 0
		case f.Name == "episodes":
			plan.Stop.Episodes, wrong = settings.ParseCount(text)
		case f.Name == "steps" && text == none:
			plan.Stop.Steps = 0
		case f.Name == "steps":
			plan.Stop.Steps, wrong = settings.ParseCount(text)
		case f.Name == "target" && text == none:
			plan.Stop.Target = nil
		case f.Name == "target":
			plan.Stop.Target = new(float64)
			*plan.Stop.Target, wrong = settings.ParseNumber(text)
		}
		if wrong != nil {
			err = errors.Join(err, fmt.Errorf("--%s: %w", f.Name, wrong))
		}
	})
	if err != nil {
		return plan, err
	}
	if stop := &plan.Stop; !countsEvaluations(old.Stop) && !flags.Changed("evaluations") {
		if stop.Evaluations = cmp.Or(stop.Episodes, stop.Steps); stop.Evaluations == 0 {
			return plan, errors.New("that lifts the batch's only budget, so it needs --evaluations")
		}
	}
	if plan.Trials < old.Trials {
		return plan, fmt.Errorf("--trials %d is fewer than the batch's %d, and trials cannot be dropped", plan.Trials, old.Trials)
	}
	e := b.Stored.Under(plan)
	if err := e.Validate(); err != nil {
		return plan, err
	}
	if err := checkNotPassed(ctx, b, plan.Stop); err != nil || plan.Stop.Episodes == 0 {
		return plan, err
	}
	return plan, catalogue.CheckBudget(e, 1)
}

// countsEvaluations is false for a budget in steps or episodes alone. That has as many evaluations, which never bind.
func countsEvaluations(stop experiment.Stop) bool {
	return stop.Evaluations != stop.Steps && stop.Evaluations != stop.Episodes
}

func checkHeldOutRises(b *results.Batch, episodes int) error {
	if least := max(1, b.MostHeldOut()); episodes < least {
		return fmt.Errorf("%d is fewer than the batch's %d, and the count can only rise", episodes, least)
	}
	return nil
}

// checkNotPassed refuses a stopping rule that a trial has gone past, as a run with that rule would have ended elsewhere.
func checkNotPassed(ctx context.Context, b *results.Batch, stop experiment.Stop) error {
	old := b.Event.Value.Plan.Stop
	costs := b.Costs(b.Trials)
	for i, t := range b.Trials {
		now := t.Head.Progress
		if used := costs[i].Total; stop.Episodes > 0 && stop.Episodes != old.Episodes && stop.Episodes < max(used, old.Episodes) {
			return fmt.Errorf("--episodes %d is less than the %d that %s trial %d has used or was given", stop.Episodes, max(used, old.Episodes), t.Variant.Label, t.ID.Number)
		}
		if stop.Steps > 0 && (old.Steps == 0 || stop.Steps < old.Steps) && now.Steps > stop.Steps {
			return fmt.Errorf("--steps %d is less than the %d that %s trial %d has used", stop.Steps, now.Steps, t.Variant.Label, t.ID.Number)
		}
		if stop.Evaluations < old.Evaluations && now.Evaluations > stop.Evaluations {
			return fmt.Errorf("--evaluations %d is less than trials have used; \"results --at-evaluations %[1]d\" shows them as they stood then", stop.Evaluations)
		}
		if stop.Target == nil || old.Target != nil && *stop.Target >= *old.Target {
			continue
		}
		curve, err := b.Curve(ctx, t)
		if err != nil {
			return exitError{err, 1}
		}
		for _, row := range curve {
			if stop.OnTarget(row.Progress, b.Experiment.Problem.Stages) && (row.Evaluations < now.Evaluations || row.Best > *stop.Target) {
				return fmt.Errorf("--target %v was passed by %s trial %d after %d evaluations; \"results --at-evaluations %[4]d\" shows it as it stood then",
					*stop.Target, t.Variant.Label, t.ID.Number, row.Evaluations)
			}
		}
	}
	return nil
}

// carriedDeadline gives an unfinished batch the time that it had left.
func carriedDeadline(b *results.Batch) time.Time {
	deadline := b.Event.Value.Plan.Deadline
	if deadline.IsZero() || b.Digest() != "" {
		return time.Time{}
	}
	if left := deadline.Sub(b.Updated()); left > 0 {
		return deadlineIn(left)
	}
	return deadline
}

// checkNothingLost keeps a batch whose records were removed from quietly doing their work again.
func checkNothingLost(ctx context.Context, b *artifacts.Batch) error {
	events, err := b.Events().All(ctx)
	for _, event := range slices.Backward(events) {
		if event.Value.Digest != "" {
			return b.CheckHeadsRemain(ctx, event.Value)
		}
	}
	return err
}

func (a *app) tellChanges(old, plan artifacts.Plan) {
	tell := func(name string, was, is any) {
		if was != is {
			fmt.Fprintf(a.stderr, "Changed %s from %v to %v\n", name, was, is)
		}
	}
	orNone := func(value any, set bool) string {
		if !set {
			return none
		}
		return table.ForPeople(value)
	}
	tell("trials", old.Trials, plan.Trials)
	if countsEvaluations(old.Stop) || countsEvaluations(plan.Stop) {
		tell("evaluations", old.Stop.Evaluations, plan.Stop.Evaluations)
	}
	tell("episodes", orNone(old.Stop.Episodes, old.Stop.Episodes > 0), orNone(plan.Stop.Episodes, plan.Stop.Episodes > 0))
	tell("steps", orNone(old.Stop.Steps, old.Stop.Steps > 0), orNone(plan.Stop.Steps, plan.Stop.Steps > 0))
	tell("target", orNone(table.Optional(old.Stop.Target), old.Stop.Target != nil), orNone(table.Optional(plan.Stop.Target), plan.Stop.Target != nil))
	if plan.HeldOut != old.HeldOut {
		fmt.Fprintf(a.stderr, "Changed held_out to %d\n", plan.HeldOut)
	}
	tell("the deadline", orNone(old.Deadline, !old.Deadline.IsZero()), orNone(plan.Deadline, !plan.Deadline.IsZero()))
}
