package trial_test

import (
	"bytes"
	"testing"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
	"github.com/evolane/evolane/rollout"
)

func TestStepsTakenInPartsLeadWhereWholeOnesDo(t *testing.T) {
	runner := rollout.New(trialtest.Task(), nil, rollout.Options{})
	defer runner.Close()
	for _, a := range registry.Algorithms() {
		c := trialtest.Config(a.Name)
		whole, parted := start(t, c, nil), start(t, c, nil)
		for i := range 4 {
			results, err := runner.Results(t.Context(), whole.Plan())
			if err != nil {
				t.Fatal(err)
			}
			for whole.Apply(results); len(results) > 3; results = results[3:] {
				if step := parted.Apply(results[:3]); step.Row != nil || len(step.Evaluations) != 3 {
					t.Fatalf("%s: a part of 3 logs %+v", a.Name, step)
				}
				snapshot, _ := parted.Snapshot()
				if parted, err = trial.Restore(c, nil, snapshot); err != nil {
					t.Fatal(err)
				}
			}
			parted.Apply(results)
			want, _ := whole.Snapshot()
			if got, _ := parted.Snapshot(); !bytes.Equal(got, want) {
				t.Fatalf("%s: after step %d in parts the trial is at %+v, and else at %+v", a.Name, i, parted.Progress(), whole.Progress())
			}
		}
	}
}
