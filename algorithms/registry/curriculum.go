package registry

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Curriculum says when a task moves to its next stage.
type Curriculum struct {
	Every    int     `json:"every" help:"generations or rounds between tests of the population's best genome"`
	Episodes int     `json:"episodes" help:"episodes in a test; they do not count as evaluations"`
	Promote  float64 `json:"promote" help:"rate of success in a test that starts the next stage"`
}

func (c Curriculum) validate() error {
	return cmp.Or(
		evolve.Within("curriculum.every", c.Every, 1, math.MaxInt32),
		evolve.Within("curriculum.episodes", c.Episodes, 1, maxEpisodes),
		evolve.Within("curriculum.promote", c.Promote, 0, 1),
	)
}
