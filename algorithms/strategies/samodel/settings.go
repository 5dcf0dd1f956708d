package samodel

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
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

// Suits says that it is the best choice for a problem: one of a plant's size that gets a model.
func Suits(p evolve.Problem) bool { return modelled(p) && !sadneat.IsRobot(p) }

// modelled says whether a problem gets a model. Any other goes to the fallback at once.
func modelled(p evolve.Problem) bool {
	return p.StepRewards && len(p.Actions.Low) == p.Outputs && size(p) <= mostModelled
}

// Defaults returns the settings for a problem of any size.
func Defaults(p evolve.Problem) Settings {
	d := max(size(p), 1)
	s := Settings{Links: 200, Memory: true, Horizon: min(max(160/d, 5), 24), Wear: 0.2, Caution: 0.5, Patience: min(max(500*d, 5000), 15_000)}
	switch {
	case sadneat.IsRobot(p) && p.Modelled == "": // Logs are of a plant, however many their columns.
		s.Links, s.Memory, s.Wear = 20_000, false, 0
	case d > 12:
		s.Links = 1000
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
