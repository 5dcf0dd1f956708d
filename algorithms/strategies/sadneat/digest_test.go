package sadneat_test

import (
	"testing"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func checkDigest(t *testing.T, steps int, want string) {
	config := trialtest.Config(sadneat.Algorithm.Name)
	settings := registry.Section[sadneat.Settings](config.Settings, "learner")
	// With so little patience every line soon has a turn.
	settings.Effort, settings.Patience, settings.Robust = 0.01, 1, false
	if got := trialtest.Check(t, config, steps)[:16]; got != want {
		t.Errorf("the digest is %q: raise the algorithm's version, and pin that", got)
	}
}

func TestTheDigestIsPinnedThroughEveryLineAndAnyRestore(t *testing.T) {
	checkDigest(t, 90, "571639bd8193492e")
}

func TestEachBackendGivesOneDigest(t *testing.T) {
	for _, backend := range lanes.Available() {
		restore, err := lanes.Use(backend)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(backend, func(t *testing.T) { checkDigest(t, 12, "03f38202595ec73d") })
		restore()
	}
}
