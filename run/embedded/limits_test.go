//go:build integration

package embedded_test

import (
	"testing"

	"go.temporal.io/api/history/v1"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/run/batchtest"
)

// Temporal ends a workflow at 51,200 events, so a long one must start anew in time.
func wantStartedAnew(t *testing.T, h *history.History) {
	t.Helper()
	if h.Events[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId() == "" || len(h.Events) > 5000 {
		t.Errorf("the history has %d events and does not continue an earlier one", len(h.Events))
	}
}

func TestIntegrationManyActivities(t *testing.T) {
	_, c := start(t)
	_, trial := finish(t, c, batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", "algorithm=mbeann", "population=2", "evaluations=1500")})
	wantStartedAnew(t, trial)
}

func TestIntegration20000Rounds(t *testing.T) {
	_, c := start(t)
	_, trial := finish(t, c, batchtest.Run{Pacing: activities.LocalPacing(), Experiment: batchtest.Experiment(t, "cartpole-swingup",
		"population=4", "surrogate.warm_up=0", "surrogate.infill=1", "surrogate.training_set=8", "surrogate.stagnation=1e6", "surrogate.refit_every=1000",
		"mutation.add_node=0", "evaluations=20004")})
	if len(trial.Events) > 5000 {
		t.Errorf("the history has %d events", len(trial.Events))
	}
}

func TestIntegration1000Trials(t *testing.T) {
	_, c := start(t)
	batch, _ := finish(t, c, batchtest.Run{Pacing: activities.LocalPacing(), Experiment: batchtest.Experiment(t, "cartpole-swingup",
		"algorithm=mbeann", "population=2", "evaluations=2", "trials=1000")})
	wantStartedAnew(t, batch)
}
