package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/algorithms/trial"
)

// phaseActivities names the durable step that runs each phase. The trial's own
// state says which comes next, as the comments describe.
var phaseActivities = map[trial.Phase]string{
	// 1. Evolve on true fitness, and fit the model. Then 2.
	trial.WarmUp: "WarmUp",
	// 2. Breed generations on the model's estimates alone. Then 3.
	trial.SurrogateEvolution: "SurrogateEvolution",
	// 3. Evaluate the most promising truly. Then 2, or 4 once y_max has stagnated.
	trial.Infill: "Infill",
	// 4. Empty the training set and evaluate the population. Then 2 if y_max rose, or else 5.
	trial.StagnationReset: "StagnationReset",
	// 5. Evolve on true fitness until y_max rises. Then 2.
	trial.Fallback: "Fallback",

	// An algorithm without a surrogate has this phase alone.
	trial.Evolution: "Evolution",
	// A task with stages tests the champion now and then.
	trial.CurriculumTest: "CurriculumTest",
	// After any of them, a trial that has reached its budget scores its champion and is done.
	activities.HeldOut: "HeldOut",
}

// longestHistory is far enough under Temporal's 51,200 events for the largest spread to follow.
const longestHistory = 4000

// Trial takes one trial through its phases to the end.
func Trial(ctx workflow.Context, status activities.Status) (activities.Status, error) {
	ctx = withActivityOptions(ctx)
	for status.Next != activities.Done {
		if workflow.GetInfo(ctx).GetCurrentHistoryLength() > longestHistory {
			return status, workflow.NewContinueAsNewError(ctx, Trial, status)
		}
		var after activities.Status
		if err := workflow.ExecuteActivity(ctx, phaseActivities[status.Next], status).Get(ctx, &after); err != nil {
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
