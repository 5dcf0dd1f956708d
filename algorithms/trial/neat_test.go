package trial_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
)

func TestSenselessCombinationsAreRefusedWithTheirReason(t *testing.T) {
	for _, test := range []struct {
		algorithm, key, says string
		spoil                func(*trial.Config)
	}{
		{"sa-dneat-c", "algorithm", "could not learn", nil},
		{"dmbeann", "algorithm", "MBEANN's are recurrent", nil},
		{"sa-mbeann-prune", "algorithm", "weight 0", nil},
		{"neat-c", "algorithm", "after learning", nil},
		{"dneat", "algorithm", "only scores whole episodes", func(c *trial.Config) { c.Problem.StepRewards = false }},
		{"dneat-c", "neat.recurrent", "without cycles", func(c *trial.Config) { registry.Section[neat.Settings](c.Settings, "neat").Recurrent = true }},
		{"dneat-prune", "pruning.threshold", "weight_limit", func(c *trial.Config) { registry.Section[neat.Pruning](c.Settings, "pruning").Threshold = 6 }},
		{"dneat", "learning.discount", "1.5", func(c *trial.Config) { registry.Section[evolve.Learning](c.Settings, "learning").Discount = 1.5 }},
		{"neat-prune", "pruning.rate", "-1", func(c *trial.Config) { registry.Section[neat.Pruning](c.Settings, "pruning").Rate = -1 }},
		{"neat", "neat.elites", "between 0 and", func(c *trial.Config) {
			registry.Section[neat.Settings](c.Settings, "neat").Elites = c.Settings.Population
		}},
	} {
		c := small("neat")
		if c.Algorithm = test.algorithm; test.spoil != nil {
			test.spoil(&c)
		}
		var refusal *evolve.SettingError
		if err := c.Validate(); !errors.As(err, &refusal) || refusal.Key != test.key || !strings.Contains(refusal.Reason, test.says) {
			t.Errorf("%s: got %v, want %s: %s", test.algorithm, err, test.key, test.says)
		}
	}
}
