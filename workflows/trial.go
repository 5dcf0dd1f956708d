package workflows

import (
	"fmt"
	"slices"
	"strings"

	"go.temporal.io/sdk/workflow"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategy"
)

// shortSteps is the activity that goes through several phases, whose steps are too short for one each.
const shortSteps = "ShortSteps"

// activityOf names a phase's activity: "warm-up" has "WarmUp".
func activityOf(phase strategy.Phase) string {
	return strings.ReplaceAll(cases.Title(language.English).String(string(phase)), "-", "")
}

// stepActivities returns the name of every activity that advances a trial.
func stepActivities() []string {
	phases := []strategy.Phase{logbook.Measurement, logbook.CurriculumTest, activities.Final, activities.HeldOut}
	for _, algorithm := range registry.Algorithms() {
		phases = append(phases, algorithm.Phases...)
	}
	names := []string{shortSteps}
	for _, phase := range phases {
		names = append(names, activityOf(phase))
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// longestHistory is far enough under Temporal's 51,200 events for the largest spread to follow.
const longestHistory = 4000

// Trial takes one trial through its phases to the end, or to that of its turn. The
// trial's own state says which phase comes next.
func Trial(ctx workflow.Context, status activities.Status) (activities.Status, error) {
	ctx = withActivityOptions(ctx)
	for status.Next != activities.Done && !status.TurnIsOver() {
		if workflow.GetInfo(ctx).GetCurrentHistoryLength() > longestHistory {
			return status, workflow.NewContinueAsNewError(ctx, Trial, status)
		}
		var after activities.Status
		if err := advance(ctx, status).Get(ctx, &after); err != nil {
			return status, err
		}
		if status = after; status.Spread != nil {
			if err := evaluateSpread(ctx, &status); err != nil {
				return status, err
			}
		}
	}
	return status, nil
}

func advance(ctx workflow.Context, status activities.Status) workflow.Future {
	if !status.Mixed {
		return workflow.ExecuteActivity(ctx, activityOf(status.Next), status)
	}
	options := workflow.GetActivityOptions(ctx)
	options.Summary = fmt.Sprintf("%.190s", fmt.Sprintf("short steps of %v; the result counts them", status.Short))
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), shortSteps, status)
}

// evaluateSpread hands a step's slow evaluations to all workers. Their results go
// to the store, where the phase's next activity finds them.
func evaluateSpread(ctx workflow.Context, status *activities.Status) error {
	spread := status.Spread
	var shares []workflow.Future
	for _, share := range status.Shares() {
		shares = append(shares, workflow.ExecuteActivity(ctx, evaluate, share))
	}
	status.Spread = nil
	return inWindow(ctx, len(shares), len(shares), func(i int) workflow.Future { return shares[i] }, func(f workflow.Future) error {
		var seconds float64
		err := f.Get(ctx, &seconds)
		status.Pace += seconds / float64(spread.Count)
		return err
	})
}
