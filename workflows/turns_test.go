package workflows_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/run/batchtest"
)

// It holds wherever the deadline falls, so the machine's speed does not matter.
func TestTrialsAreCloseWhenTheTimeIsUp(t *testing.T) {
	t.Parallel()
	for _, limit := range []time.Duration{time.Nanosecond, 300 * time.Millisecond, 1500 * time.Millisecond} {
		s := &storetest.Memory{}
		e := batchtest.Experiment(t, "cartpole-swingup", "algorithm=[mbeann,neat]", "trials=3", "evaluations=1e9")
		batchtest.Run{Experiment: e, Pacing: activities.LocalPacing(), Until: limit}.Finish(t, s)
		var evaluations []int
		for _, each := range must(results.Load(t.Context(), s, batchtest.Name)).Trials {
			evaluations = append(evaluations, each.Head.Progress.Evaluations)
		}
		if slices.Max(evaluations) > 2*slices.Min(evaluations) {
			t.Errorf("after %v the trials have %v evaluations", limit, evaluations)
		}
		if err := batchtest.Audit(t, batchtest.Open(t, s), audit.All).Err(); err != nil {
			t.Error(err)
		}
	}
}

func TestTurnsChangeNoResult(t *testing.T) {
	t.Parallel()
	run := batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", "trials=3"), Pacing: activities.LocalPacing()}
	plain, inTurns := &storetest.Memory{}, &storetest.Memory{}
	want := run.Finish(t, plain)
	run.Until = time.Hour
	if run.Finish(t, inTurns) != want || !reflect.DeepEqual(curves(t, plain), curves(t, inTurns)) {
		t.Error("a limit that is never reached changes the batch")
	}
}
