package workflows_test

import (
	"log/slog"
	"testing"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/evolane/evolane/workflows"
)

// A change that fails this would break batches that are running on a cluster while
// its workers are upgraded. "go test ./run/embedded -record" wrote the histories.
func TestRecordedHistoriesReplay(t *testing.T) {
	logger := log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	for _, name := range []string{"batch", "trial", "spread-trial"} {
		replayer, err := worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{DisableDeadlockDetection: true})
		if err != nil {
			t.Fatal(err)
		}
		replayer.RegisterWorkflow(workflows.Batch)
		replayer.RegisterWorkflow(workflows.Trial)
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(logger, "testdata/"+name+".json"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
