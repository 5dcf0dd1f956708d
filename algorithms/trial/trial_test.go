package trial_test

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/trial"
)

func TestRestoredTrialGoesOnBitForBit(t *testing.T) {
	p := evolve.Problem{Inputs: 3, Outputs: 2, Stages: 3}
	c := trial.Config{Algorithm: "mbeann-adaptive", Settings: trial.Defaults("mbeann", p), Problem: p}
	a, _ := trial.New(c, nil)
	b, _ := trial.New(c, nil)
	for range 60 {
		for _, x := range []*trial.Trial{a, b} {
			var rs []evolve.Result
			for _, r := range x.Plan() {
				if err := r.Genome.Validate(); err != nil {
					t.Fatal(err)
				}
				rs = append(rs, evolve.Result{Fitness: r.Genome.Values[0] + float64(len(r.Genome.Values)), Rate: 1})
			}
			x.Apply(rs)
		}
		data, err := b.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		if b, err = trial.Restore(c, nil, data); err != nil {
			t.Fatal(err)
		}
	}
	if a.Progress() != b.Progress() {
		t.Errorf("restored %+v, unbroken %+v", b.Progress(), a.Progress())
	}
}
