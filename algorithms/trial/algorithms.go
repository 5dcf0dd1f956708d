package trial

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/cores"
)

// Algorithm is a named combination of parts.
type Algorithm struct {
	Name, Summary string

	// version rises whenever the same settings and seed would give another digest.
	version int
	family  *family
	// adaptive is the step rule: each genome evolves its own step, or all share a fixed one.
	adaptive  bool
	surrogate bool
	// learning lets weights learn during evaluations.
	learning bool
	pruning  pruning
}

// Algorithms returns every algorithm that a trial can run.
func Algorithms() []Algorithm {
	return []Algorithm{
		{Name: "mbeann", Summary: "MBEANN with a fixed mutation step", version: 1, family: &mbeannFamily},
		{Name: "mbeann-adaptive", Summary: "MBEANN with a self-adaptive mutation step", version: 1, family: &mbeannFamily, adaptive: true},
		{Name: "sa-mbeann", Summary: "self-adaptive MBEANN inside the surrogate loop", version: 1, family: &mbeannFamily, adaptive: true, surrogate: true},
		{Name: "sa-mbeann-plus", Summary: "for few episodes: children share them, and a surrogate scores each one's part", version: 1, family: &relayFamily},
		{Name: "neat", Summary: "NEAT: species, crossover and a fixed mutation step", version: 1, family: &neatFamily},
		{Name: "sa-neat", Summary: "NEAT inside the surrogate loop", version: 1, family: &neatFamily, surrogate: true},
		{Name: "neat-prune", Summary: "NEAT with random removal of small links", version: 1, family: &neatFamily, pruning: someSmall},
		{Name: "dneat", Summary: "NEAT whose weights learn during each evaluation", version: 1, family: &neatFamily, learning: true},
		{Name: "dneat-prune", Summary: "dneat with removal of all small links", version: 1, family: &neatFamily, learning: true, pruning: allSmall},
		{Name: "dneat-c", Summary: "dneat-prune that adds links to genomes whose structure exists", version: 1, family: &neatFamily, learning: true, pruning: recombining},
	}
}

// Version returns an algorithm's behaviour version, or 0 if it is unknown.
func Version(algorithm string) int { return find(algorithm).version }

// UsesSurrogate reports whether an algorithm runs inside the surrogate loop.
func UsesSurrogate(algorithm string) bool { return find(algorithm).surrogate }

func find(name string) Algorithm {
	for _, a := range Algorithms() {
		if a.Name == name {
			return a
		}
	}
	return Algorithm{}
}

// outputs counts the network's outputs. Learning adds one for the state's value.
func (a Algorithm) outputs(p evolve.Problem) int {
	if a.learning {
		return p.Outputs + 1
	}
	return p.Outputs
}

// family is what the algorithms around one evolver share.
type family struct {
	// defaults changes the shared defaults where the family needs others. It may be nil.
	defaults func(Algorithm, evolve.Problem, *Settings)
	validate func(Algorithm, Settings) error
	wiring   func(Settings) genome.Wiring
	evolver  func(Algorithm, Config, *cores.Pool) evolve.Evolver
}

var mbeannFamily = family{
	validate: func(_ Algorithm, s Settings) error { return s.MBEANN.Validate(s.Population) },
	wiring:   func(Settings) genome.Wiring { return genome.Operons },
	evolver: func(a Algorithm, c Config, pool *cores.Pool) evolve.Evolver {
		return &mbeann.Evolver{
			Settings: c.Settings.MBEANN, Mutation: c.Settings.Mutation, Population: c.Settings.Population,
			Inputs: c.Problem.Inputs, Outputs: a.outputs(c.Problem), Adaptive: a.adaptive, Pool: pool,
		}
	},
}
