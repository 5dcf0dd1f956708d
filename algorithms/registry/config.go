package registry

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
)

// Config is everything that a trial's path depends on, besides its task.
type Config struct {
	Algorithm string
	Settings  Settings
	Problem   evolve.Problem
	Seed      uint64
	// Number tells apart the trials that share a seed.
	Number int
	// Start, if set, is the genome that the first generation is made from.
	Start *genome.Genome
	// Experience is [strategy.Setup.Experience].
	Experience []*evolve.Transitions
}

const maxEpisodes = 1_000_000

// Key returns the root of the trial's randomness.
func (c Config) Key() rng.Key { return rng.Key(c.Seed).At(c.Number) }

// Validate returns an [*evolve.SettingError] for the first thing that is wrong.
// It ignores the settings that the algorithm does not read.
func (c Config) Validate() error {
	_, err := c.Strategy(nil)
	return err
}

// Strategy returns the trial's search at its start.
func (c Config) Strategy(pool *cores.Pool) (strategy.Strategy, error) {
	a, known := Find(c.Algorithm)
	if !known {
		return nil, evolve.Refuse("algorithm", "%s", whyUnknown(c.Algorithm))
	}
	s, p := c.Settings, c.Problem
	err := cmp.Or(evolve.Within("population", s.Population, 1, strategy.MaxPopulation), evolve.Within("episodes", s.Episodes, 1, maxEpisodes))
	if err = cmp.Or(err, evolve.Within("episode_steps", s.EpisodeSteps, 0, math.MaxInt32)); s.EpisodeSteps > 0 {
		p.MaxSteps = min(p.MaxSteps, s.EpisodeSteps)
	}
	err = cmp.Or(err, evolve.Within("shared_seeds", s.SharedSeeds, 0, strategy.MaxPopulation))
	if p.Inputs < 1 || p.Outputs < 1 {
		err = cmp.Or(err, evolve.Refuse("task", "%d inputs and %d outputs do not make a network", p.Inputs, p.Outputs))
	}
	if p.Stages > 1 {
		err = cmp.Or(err, s.Curriculum.validate())
	}
	if c.Start != nil {
		if wrong := c.Start.Validate(); wrong != nil {
			err = cmp.Or(err, evolve.Refuse("start", "%v", wrong))
		}
	}
	if err != nil {
		return nil, err
	}
	return a.New(strategy.Setup{Settings: s.of(a, p), Problem: p, Key: c.Key(), Start: c.Start, Experience: c.Experience, Pool: pool})
}

// HeldOut returns a request for each of a controller's test episodes, without
// learning, on seeds from a stream that the trial never uses.
func (c Config) HeldOut(controller *genome.Genome, stage, episodes int) []evolve.Request {
	seeds := c.Key().For("held out")
	requests := make([]evolve.Request, episodes)
	for i := range requests {
		requests[i] = evolve.Request{Genome: controller, Seed: uint64(seeds.At(i)), Episodes: 1, Stage: stage}
	}
	return requests
}
