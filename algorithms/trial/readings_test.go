package trial_test

import (
	"testing"

	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/algorithms/trial/trialtest"
)

// asInFormat1 undoes the defaults that have changed since batches of format 1 were stored.
func asInFormat1(s *trial.Settings) {
	registry.Section[sadneat.Settings](*s, "learner").Robust = false
	loopOf(*s).Generations, loopOf(*s).ResetBred = 4, false
	loopOf(*s).FixedFallback, loopOf(*s).Reading, registry.Section[neat.Pruning](*s, "pruning").NewSpecies = false, surrogate.Reading{}, false
}

func TestEachReadingOfThePapersIsPinned(t *testing.T) {
	for _, test := range []struct {
		name, algorithm, digest string
		read                    func(*trial.Settings)
	}{
		{"fixed fallback", "sa-mbeann", "bcaeaa9c51df16f0", func(s *trial.Settings) { loopOf(*s).FixedFallback = true }},
		{"raw fitness", "sa-mbeann", "9c4b87b4ead1d4ab", func(s *trial.Settings) { loopOf(*s).RawFitness = true }},
		{"links only", "sa-mbeann", "996b5433d8b9e51b", func(s *trial.Settings) { loopOf(*s).LinksOnly = true }},
		{"constant c1 and c2", "sa-neat", "fe1a70c5819e9f45", func(s *trial.Settings) { loopOf(*s).GeneRatio = 2 }},
		{"new species", "dneat-c", "d42459ff2832a4b8", func(s *trial.Settings) { registry.Section[neat.Pruning](*s, "pruning").NewSpecies = true }},
		{"idle output", "neat", "4de3da6972df97a2", func(s *trial.Settings) { registry.Section[neat.Settings](*s, "neat").IdleOutput = true }},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := trialtest.Config(test.algorithm)
			asInFormat1(&c.Settings)
			loopOf(c.Settings).Stagnation, mutationOf(c.Settings).AddNode = 12, 0.2
			without := trialtest.Check(t, c, 30)[:16]
			test.read(&c.Settings)
			if got := trialtest.Check(t, c, 30)[:16]; got != test.digest || got == without {
				t.Errorf("the digest is %q, and %q without this reading; want %q", got, without, test.digest)
			}
		})
	}
}
