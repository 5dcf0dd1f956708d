package tasks_test

import (
	"fmt"
	"testing"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

// pinned holds digests by the behaviour versions of a task and an algorithm. Those under the settings
// of format 1 never change, and those at the preset change with it.
var pinned = map[string]struct{ atPreset, inFormat1 string }{
	"cartpole-swingup 1, dneat-c 1": {"1fbf2e9e959655d7", "bfe53658e2c5c9c5"},
	"tictactoe 1, mbeann 1":         {"203f97f42da69b6e", "203f97f42da69b6e"},
	"tictactoe 1, neat 1":           {"a857074de3d8b083", "2cf3c9dbe260fc78"},
	"tictactoe 1, neat-prune 1":     {"3b8882cc3c52acab", "eb62f0374826709b"},
	"tictactoe 1, dneat 1":          {"da2498801589a62c", "2382c2a822f510c0"},
	"tictactoe 1, dneat-prune 1":    {"26bdcb4a2f060e24", "ad147d557eb75e8e"},
	"robot-light 1, dneat-c 1":      {"bc5beeea970a38fa", "fca611492dca6f38"},
}

// The floors are for held-out episodes, where doing nothing scores 0 and random
// moves in the game score 17.
func TestMethodsAndTasksCombine(t *testing.T) {
	for _, test := range []struct {
		task, algorithm string
		evaluations     int
		floor           float64
	}{
		{"cartpole-swingup", "dneat-c", 10_000, 3},
		{"tictactoe", "mbeann", 6000, 21},
		{"tictactoe", "neat", 6000, 21},
		{"tictactoe", "neat-prune", 6000, 21},
		{"tictactoe", "dneat", 6000, 21},
		{"tictactoe", "dneat-prune", 6000, 21},
		{"robot-light", "dneat-c", 450, 1.5},
	} {
		task, err := catalogue.OpenTask(t.Context(), experiment.TaskDefinition{Name: test.task}, catalogue.Access{})
		if err != nil {
			t.Fatal(err)
		}
		check := func(digest string, configure func(*trial.Settings)) {
			got, err := evolane.Evolve(t.Context(), task, evolane.Options{Algorithm: test.algorithm, Evaluations: test.evaluations, HeldOut: 100, Configure: configure})
			if err != nil {
				t.Fatal(err)
			}
			if got.HeldOut < test.floor || got.Digest[:16] != digest {
				t.Errorf("%s on %s: held out %g, digest %.16s; want %g and %s", test.algorithm, test.task, got.HeldOut, got.Digest, test.floor, digest)
			}
		}
		digests := pinned[fmt.Sprintf("%s %d, %s %d", test.task, task.Spec().Version, test.algorithm, registry.Version(test.algorithm))]
		check(digests.atPreset, nil)
		check(digests.inFormat1, func(s *trial.Settings) {
			registry.Section[neat.Pruning](*s, "pruning").NewSpecies, registry.Section[neat.Settings](*s, "neat").IdleOutput = false, false
			if test.task != "cartpole-swingup" {
				registry.Section[neat.Settings](*s, "neat").TargetSpecies = 12
			}
		})
	}
}
