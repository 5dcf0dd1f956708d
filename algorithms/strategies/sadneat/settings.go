package sadneat

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/action"
)

// Settings is the section "learner".
type Settings struct {
	Effort   float64 `json:"effort" help:"CPU time for each step, as a multiple of the usual; more needs fewer episodes"`
	Links    int     `json:"links" help:"number of links that pruning brings the controller down to; it goes lower if exams allow"`
	Parallel int     `json:"parallel" help:"least number of episodes that run at the same time, to keep slow simulators busy"`
	Discount float64 `json:"discount" help:"weight of a reward against the one a step earlier, in the first line"`
	Lines    int     `json:"lines" help:"how many lines take turns: the first, one with memory if the task is small, one that looks far ahead, and one that mutates"`
	Patience int     `json:"patience" help:"steps without progress after which another line gets a turn"`
	Robust   bool    `json:"robust" help:"learn from failures too, and guard against rounding in an input, an offset in the reward and rare huge penalties"`
	Exams    float64 `json:"exams" help:"share of the steps that go to exams"`
}

// mostValues bounds a task's observations and outputs together, and so the memory that a learner takes.
const mostValues = 20_000

// Defaults returns the settings for a problem of any size.
func Defaults(p evolve.Problem) Settings {
	d := size(p)
	return Settings{
		Effort: 1, Parallel: 1, Exams: 0.25, Lines: 4, Robust: true,
		Links:    max(min(max(25*d*d/2, 200), 1000), 12*d),
		Discount: min(max(1-5/float64(stepLimit(p)), 0.95), 0.99),
		Patience: pace(p),
	}
}

// Validate checks the settings.
func (s Settings) Validate() error {
	return cmp.Or(
		evolve.Within("learner.effort", s.Effort, 0.01, 256),
		evolve.Within("learner.links", s.Links, 1, 1_000_000),
		evolve.Within("learner.parallel", s.Parallel, 1, 10_000),
		evolve.Within("learner.discount", s.Discount, 0.01, 0.9999),
		evolve.Within("learner.lines", s.Lines, 1, 4),
		evolve.Within("learner.patience", s.Patience, 1, math.MaxInt32),
		evolve.Within("learner.exams", s.Exams, 0.01, 0.9),
	)
}

// size is what most defaults follow.
func size(p evolve.Problem) int { return p.Inputs + p.Outputs }

// IsRobot says that a problem is larger than a plant usually is.
func IsRobot(p evolve.Problem) bool { return size(p) > 20 || size(p) > 12 && len(p.Actions.Low) > 2 }

func stepLimit(p evolve.Problem) int { return cmp.Or(p.MaxSteps, 1000) }

func pace(p evolve.Problem) int { return min(max(2500*size(p), 10_000), 100_000) }

func actionsOf(p evolve.Problem) action.Space {
	if space := action.SpaceOf(p.Actions); space.Outputs() == p.Outputs {
		return space
	}
	return action.Space{Continuous: p.Outputs}
}
