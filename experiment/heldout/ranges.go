package heldout

import (
	"cmp"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
)

// rangeEpisodes is how many episodes show the ranges of a network that has no scaling to vouch for them.
// Those of fewer are so narrow that an export would refuse ordinary readings.
const rangeEpisodes = 10

// Seen returns the ranges of all that the controller observed in the episodes that did not fail. It is nil
// if there are none, or if one has no ranges, since it was stored before they were taken.
func (t Test) Seen() (seen *envs.Ranges) {
	for _, result := range t.Own {
		if result.Failed {
			continue
		} else if result.Seen == nil {
			return nil
		}
		seen = cmp.Or(seen, &envs.Ranges{})
		seen.Include(result.Seen.Low)
		seen.Include(result.Seen.High)
	}
	return seen
}

// Trained returns the inputs that a network of the tested trial knows, or nil if the test does not show them.
func (t Test) Trained(g *genome.Genome) *control.Trained {
	seen := t.Seen()
	if seen == nil || g == nil || g.Scaling == nil && len(t.Own) < rangeEpisodes {
		return nil
	}
	return control.TrainedOn(*seen, g.Scaling)
}
