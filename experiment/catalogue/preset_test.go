package catalogue_test

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

func TestBudgetCompletesWhatWasGiven(t *testing.T) {
	type stop = experiment.Stop
	for _, c := range []struct {
		task        string
		given, want stop
	}{
		{"own", stop{}, stop{Evaluations: 2000}},
		{"own", stop{Evaluations: 7}, stop{Evaluations: 7}},
		{"own", stop{Steps: 1e6}, stop{Evaluations: 1e6, Steps: 1e6}},
		{"cartpole-swingup", stop{Steps: 1e6}, stop{Evaluations: 20_000, Steps: 1e6}},
	} {
		preset, err := catalogue.PresetFor(c.task, evolve.Problem{Inputs: 4, Outputs: 1, StepRewards: true})
		if got := preset.Budget(c.given, "mbeann"); err != nil || got != c.want {
			t.Errorf("%s with %+v: %+v, %v", c.task, c.given, got, err)
		}
	}
}
