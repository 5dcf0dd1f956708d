package rollout

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/envs"
)

func TestPolicyStaysWithinItsBounds(t *testing.T) {
	policy := NewPolicy(control.Controller{
		Genome: &genome.Genome{Shape: genome.Dense(genome.FeedForward, 1, 1), Values: []float64{0, 1}},
		Spec:   envs.Spec{Observations: 1, Actions: envs.ActionSpace{Low: []float64{-0.3}, High: []float64{0.1}}},
	})
	if got := policy.Act([]float64{1000}, nil)[0]; got != 0.1 {
		t.Errorf("the action is %v, and its bound 0.1", got)
	}
}

func TestPolicyReadsTheLastGoodValueForABadOne(t *testing.T) {
	for _, wiring := range genometest.Wirings {
		c := control.Controller{Genome: genometest.Random(1, wiring, 2, 4), Spec: drift{}.Spec()}
		spoiled, held := NewPolicy(c), NewPolicy(c)
		good := []float64{0.5, 0.5, 0.5, -1, -1, 2}
		for step, x := range []float64{0.5, math.NaN(), math.Inf(1), -1, -1e200, 2} {
			other := float64(step)
			if got, want := spoiled.Act([]float64{other, x}, nil), held.Act([]float64{other, good[step]}, nil); !slices.Equal(got, want) {
				t.Errorf("%s, step %d: got %v, want %v", wiring, step, got, want)
			}
		}
	}
}

func TestPolicyTakesAValueFarOutsideItsRangeForNaN(t *testing.T) {
	c := control.Controller{Genome: genometest.Random(1, genome.Recurrent, 2, 4), Spec: drift{}.Spec()}
	c.Genome.Scaling = &genome.Scaling{Shift: []float64{0, 295}, Scale: []float64{1, 0.1}}
	unchecked := NewPolicy(c)
	c.Trained = &control.Trained{Ranges: envs.Ranges{Low: []float64{7, 290}, High: []float64{7, 300}}, Margin: 2}
	checked := NewPolicy(c)
	for step, kelvin := range []float64{0, 293, 270, 269.9, 320, 320.1, 295} {
		read, bad := kelvin, 0
		if kelvin < 270 || kelvin > 320 {
			read, bad = math.NaN(), 1
		}
		// The first input never varied, so it has no range to leave.
		got, want := checked.Act([]float64{float64(step), kelvin}, nil), unchecked.Act([]float64{float64(step), read}, nil)
		if !slices.Equal(got, want) || checked.BadInputs() != bad || unchecked.BadInputs() != bad {
			t.Errorf("at %v K: %v with %d bad inputs, want %v with %d", kelvin, got, checked.BadInputs(), want, bad)
		}
	}
}
