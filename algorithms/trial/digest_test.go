package trial_test

import (
	"testing"

	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/cores"
)

// pinned holds the start of each algorithm's digest at its behaviour version.
var pinned = map[string]string{
	"mbeann":          "e4ca18dc9480a152",
	"mbeann-adaptive": "8192f514a4323c53",
	"sa-mbeann":       "8155eb463c79f83f",
	"sa-mbeann-plus":  "c5c79c43ca21a01a",
	"neat":            "0806450f5e3d7264",
	"sa-neat":         "276bd7d1783b1909",
	"neat-prune":      "c45192039f01eb43",
	"dneat":           "5ed81bdc1d20ac0a",
	"dneat-prune":     "e6bcbc34a6bb342e",
	"dneat-c":         "b9d2e4475b6df754",
}

func TestDigestsArePinnedOnOneCoreAndTwo(t *testing.T) {
	forEachAlgorithm(t, func(t *testing.T, c trial.Config) {
		for _, size := range []int{1, 2} {
			pool := cores.NewPool(size)
			tr := start(t, c, pool)
			err := pool.Hold(t.Context(), func() error {
				for range 60 {
					step(tr, noisyBowl)
				}
				return nil
			})
			if got := tr.Progress().Digest[:16]; err != nil || got != pinned[c.Algorithm] {
				t.Errorf("on %d cores the digest is %q, not %q: raise the algorithm's version", size, got, pinned[c.Algorithm])
			}
		}
	})
}
