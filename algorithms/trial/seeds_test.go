package trial_test

import (
	"cmp"
	"testing"
)

func TestAGenerationSharesSoManySeedsAndTheNextHasOthers(t *testing.T) {
	for _, algorithm := range []string{"mbeann", "sa-neat"} {
		for _, shared := range []int{0, 1, 3, 50} {
			c := small(algorithm)
			c.Settings.SharedSeeds = shared
			tr, all := start(t, c, nil), map[uint64]bool{}
			for range 8 {
				before, requests := len(all), tr.Plan()
				for _, request := range requests {
					all[request.Seed] = true
				}
				if got, want := len(all)-before, min(cmp.Or(shared, len(requests)), len(requests)); got != want {
					t.Fatalf("%s with shared_seeds %d has %d new seeds in its %s, not %d", algorithm, shared, got, tr.Phase(), want)
				}
				step(tr, noisyBowl)
			}
		}
	}
}
