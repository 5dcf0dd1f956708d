package trial

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/generational"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/cmaes"
	"github.com/evolane/evolane/algorithms/strategies/ppo"
	"github.com/evolane/evolane/algorithms/strategies/relay"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/strategies/samodel"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/surrogate"
)

// Config and Settings describe a trial. Row and Progress say how it goes.
type (
	Config   = registry.Config
	Settings = registry.Settings
	Row      = logbook.Row
	Progress = logbook.Progress
)

// Register adds an algorithm to the built-in ones: see [registry.Register].
func Register(a strategy.Algorithm) { registry.Register(a) }

// Find returns the named algorithm, and whether this program has it.
func Find(name string) (strategy.Algorithm, bool) { return registry.Find(name) }

// Defaults returns an algorithm's settings for a problem.
func Defaults(algorithm string, p evolve.Problem) Settings { return registry.Defaults(algorithm, p) }

func init() {
	Register(generational.Algorithm("mbeann", "MBEANN with a fixed mutation step", 1, mbeann.Fixed))
	Register(generational.Algorithm("mbeann-adaptive", "MBEANN with a self-adaptive mutation step", 1, mbeann.Adaptive))
	Register(surrogate.Loop{Evolver: mbeann.Adaptive}.Algorithm("sa-mbeann", "self-adaptive MBEANN inside the surrogate loop", 1))
	Register(relay.Algorithm)
	Register(sadneat.Algorithm)
	Register(samodel.Algorithm)
	Register(generational.Algorithm("neat", "NEAT: species, crossover and a fixed mutation step", 1, neat.Plain))
	Register(surrogate.Loop{Evolver: neat.Plain}.Algorithm("sa-neat", "NEAT inside the surrogate loop", 1))
	Register(generational.Algorithm("neat-prune", "NEAT with random removal of small links", 1, neat.Pruned))
	Register(generational.Algorithm("dneat", "NEAT whose weights learn during each evaluation", 1, neat.Learning))
	Register(generational.Algorithm("dneat-prune", "dneat with removal of all small links", 1, neat.LearningPruned))
	Register(generational.Algorithm("dneat-c", "dneat-prune that adds links to found new species", 1, neat.LearningRecombined))
	Register(cmaes.Algorithm)
	Register(ppo.Algorithm)
}
