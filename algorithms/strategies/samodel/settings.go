package samodel

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Settings is the section "model".
type Settings struct {
	Links    int     `json:"links" help:"most links of a controller that is improved on the model"`
	Memory   bool    `json:"memory" help:"let the model and the controller remember the past, for lag, dead time, noise and loads that no sensor shows"`
	Horizon  int     `json:"horizon" help:"imagined steps that the gradient goes through; a dead time is added to them"`
	Wear     float64 `json:"wear" help:"cost of moving an action by half its range, against the usual spread of the rewards"`
	Patience int     `json:"patience" help:"steps without progress after which the controllers begin anew; after as many again sa-dneat takes over"`
	Caution  float64 `json:"caution" help:"cost of going where the model has few steps, in the same unit"`
}

// A problem of more observations and actions than this gets no model.
const mostModelled = 128

func size(p evolve.Problem) int { return p.Inputs + p.Outputs }

// robot says that a problem is larger than a plant usually is.
func robot(p evolve.Problem) bool { return size(p) > 20 || size(p) > 12 && p.Outputs > 2 }

// Suits says whether a problem gets a model. Any other goes to the fallback at once.
func Suits(p evolve.Problem) bool {
	return p.StepRewards && len(p.Actions.Low) == p.Outputs && size(p) <= mostModelled
}

// Defaults returns the settings for a problem of any size.
func Defaults(p evolve.Problem) Settings {
	s := Settings{Patience: min(max(500*size(p), 5000), 15_000), Links: 20_000, Horizon: int(K("H", float64(min(max(160/size(p), 5), 24)))), Caution: K("caution", 0.1)}
	if !robot(p) {
		s.Links, s.Memory, s.Wear = int(K("links", 200)), K("memory", 1) > 0, K("wear", 0.2)
	}
	return s
}

// Validate checks the settings.
func (s Settings) Validate() error {
	return cmp.Or(
		evolve.Within("model.links", s.Links, 1, 1_000_000),
		evolve.Within("model.horizon", s.Horizon, 1, 200),
		evolve.Within("model.patience", s.Patience, 1, math.MaxInt32),
		evolve.Within("model.wear", s.Wear, 0, 1000),
		evolve.Within("model.caution", s.Caution, 0, 1000),
	)
}
