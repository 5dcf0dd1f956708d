package trial_test

import (
	"fmt"
	"testing"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
	"github.com/evolane/evolane/cores"
)

// pinned holds the start of a digest for each algorithm and behaviour version. An
// entry never changes: other behaviour needs a higher version, and an entry for that.
var pinned = map[string]string{
	"mbeann 1":          "e4ca18dc9480a152",
	"mbeann-adaptive 1": "8192f514a4323c53",
	"sa-mbeann 1":       "8155eb463c79f83f",
	"sa-mbeann-plus 1":  "c5c79c43ca21a01a",
	"neat 1":            "0806450f5e3d7264",
	"sa-neat 1":         "276bd7d1783b1909",
	"neat-prune 1":      "c45192039f01eb43",
	"dneat 1":           "5ed81bdc1d20ac0a",
	"dneat-prune 1":     "e6bcbc34a6bb342e",
	"dneat-c 1":         "b9d2e4475b6df754",
	"sa-dneat 1":        "c1fb09d46d78a026",
	"cma-es 1":          "df4f83d86c61a670",
	"ppo 1":             "91b2a78787623bee",
	"sa-model 1":        "00b6a7a3ada7705b",
}

func TestDigestsArePinnedOnOneCoreAndTwo(t *testing.T) {
	forEachAlgorithm(t, func(t *testing.T, c trial.Config) {
		asInFormat1(&c.Settings)
		key := fmt.Sprint(c.Algorithm, " ", registry.Version(c.Algorithm))
		for _, size := range []int{1, 2} {
			pool := cores.NewPool(size)
			tr := start(t, c, pool)
			err := pool.Hold(t.Context(), func() error {
				for range 60 {
					step(tr, noisyBowl)
				}
				return nil
			})
			if got := tr.Progress().Digest[:16]; err != nil || got != pinned[key] {
				t.Errorf("on %d cores the digest is %q, and %q has %q: raise the algorithm's version, and pin that", size, got, key, pinned[key])
			}
		}
	})
}

func TestTheMeasurementOfInputsIsPinned(t *testing.T) {
	if got := trialtest.Check(t, trialtest.Config("mbeann"), 3)[:16]; got != "ed7c34f437513348" {
		t.Errorf("the digest is %q: raise the version of every algorithm that does not scale its inputs itself", got)
	}
}
