package strategy

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
)

// Algorithm is a named way to make a strategy.
type Algorithm struct {
	Name, Summary string
	// Version is the behaviour version, from 1. It must rise whenever the same settings
	// and seed would give another digest, or the strategy's state gets another layout.
	Version int
	Part[Strategy]

	// Phases lists those of its steps, in their usual order. Nil stands for [Evolution].
	Phases []Phase
	// ScalesInputs says that it scales observations itself, so the trial must not.
	ScalesInputs bool
	// IgnoresPopulation says that it does not read [Settings.Population].
	IgnoresPopulation bool
	// SharesSeeds says that it follows [Settings.SharedSeeds], as [Setup.Requests] does.
	SharesSeeds bool
	// Budget, if set, replaces the task's default budget. Steps of 0 set no limit on those.
	Budget func(evolve.Problem) (evaluations, steps int)
	// Exams says that its champions are crowned by a mean over several evaluations.
	Exams bool
	// Offline says that it learns from [Setup.Experience], and keeps to the data of a task that is [evolve.Problem.Modelled].
	Offline bool
	// Ranks says what its [Outcome.RankCorrelation] compares, for a report's caption.
	Ranks string
}

// Part is an algorithm or a piece of one, with the settings that it reads.
type Part[T any] struct {
	// Defaults adds the part's sections to the settings, and may change what is there.
	Defaults func(evolve.Problem, *Settings)
	// New returns an [*evolve.SettingError] for settings that it cannot work with. It
	// is also how settings are checked, so it must be quick and allocate little.
	New func(Setup) (T, error)
}

// Configured returns a part with one section of settings, whose defaults are the same for every task.
func Configured[S, T any](section string, defaults S, build func(S, Setup) (T, error)) Part[T] {
	return Part[T]{
		Defaults: func(_ evolve.Problem, s *Settings) { s.Sections[section] = defaults },
		New:      func(setup Setup) (T, error) { return build(Section[S](setup.Settings, section), setup) },
	}
}

// MaxPopulation is the most that [Settings] may have.
const MaxPopulation = 100_000

// Settings holds what one algorithm reads.
type Settings struct {
	// Population is the number of genomes in a generation, and Episodes that in an evaluation.
	Population, Episodes int
	// SharedSeeds, unless it is 0, is the number of seeds that the members of a generation share.
	SharedSeeds int
	// Sections holds structs by name. A field with json and help tags is the setting
	// "name.field" of files, flags and sweeps. One that is added later loads as zero from
	// older batches, so its zero must mean what the algorithm did before.
	Sections map[string]any
}

// Section returns a section that a part's defaults have added.
func Section[S any](s Settings, name string) S {
	section, ok := s.Sections[name].(S)
	if !ok {
		panic(fmt.Sprintf("strategy: the settings have no section %q of type %v", name, reflect.TypeFor[S]()))
	}
	return section
}

// Resizer is a section, by pointer, with defaults that must follow a population that the user has set.
type Resizer interface{ Resize(population int) }

// Setup is all that a strategy's path depends on, besides results.
type Setup struct {
	Settings
	Problem evolve.Problem
	// Key is the root of the trial's randomness.
	Key rng.Key
	// Start, if set, is a valid network to begin from.
	Start *genome.Genome
	// Experience holds episodes from before the trial, which it must not change.
	Experience []*evolve.Transitions
	// Pool lends idle cores. It may be nil.
	Pool *cores.Pool
}

// Requests returns an evaluation of each member, each on a seed of its own unless the settings share them.
func (s Setup) Requests(at Position, members []evolve.Member) []evolve.Request {
	seeds, requests := s.Key.For("episodes"), make([]evolve.Request, len(members))
	for i, member := range members {
		requests[i] = evolve.Request{Genome: member.Genome, Seed: uint64(seeds.At(at.Evaluations + 1 + i%cmp.Or(s.SharedSeeds, len(members)))), Episodes: s.Episodes}
	}
	return requests
}

// CheckStart refuses a start network of another wiring or size.
func (s Setup) CheckStart(wiring genome.Wiring, outputs int) error {
	if s.Start == nil {
		return nil
	}
	switch shape := s.Start.Shape; {
	case shape.Wiring != wiring:
		return evolve.Refuse("start", "the network's wiring is %q, and the algorithm evolves %q", shape.Wiring, wiring)
	case shape.Inputs != s.Problem.Inputs || shape.Outputs != outputs:
		return evolve.Refuse("start", "the network has %d inputs and %d outputs, and the algorithm needs %d and %d on this task",
			shape.Inputs, shape.Outputs, s.Problem.Inputs, outputs)
	}
	return nil
}
