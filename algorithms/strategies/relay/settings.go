package relay

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Settings holds the constants of the search.
type Settings struct {
	Noise     float64 `json:"noise" help:"how far a child's mutation moves an action, in halves of its range, given scaled observations"`
	Rate      float64 `json:"rate" help:"how far a generation moves the parent, in mutation steps"`
	Leg       int     `json:"leg" help:"steps that a child plays before the next takes over; 0 gives each a whole episode"`
	Horizon   float64 `json:"horizon" help:"steps over which the surrogate looks ahead; 0 scores a child by its own leg's reward alone"`
	Scale     bool    `json:"scale" help:"scale each observation by its running mean and standard deviation"`
	Exam      int     `json:"exam" help:"evaluations, on fixed seeds, whose mean decides whether the parent becomes the champion"`
	ExamEvery int     `json:"exam_every" help:"children's evaluations between exams"`
	Patience  int     `json:"patience" help:"exams without a better champion that add a hidden node, and as many more for each that is there; 0 adds none"`
}

// maxInputs bounds the surrogate's system of equations, which has two rows for each input.
const maxInputs = 1000

// DefaultPopulation returns the number of children in a generation.
func DefaultPopulation(p evolve.Problem) int { return min(max(values(p), narrowest), 64) }

// Defaults returns the settings for a problem of any size. The more values a network
// has, the more children an episode must try, and the less each can be trusted.
func Defaults(p evolve.Problem) Settings {
	n := values(p)
	leg, noise := min(max(6000/n, 25), 250), min(max(40/float64(n), 0.1), 0.8)
	return Settings{
		Noise: noise, Rate: min(noise, max(8/float64(n), 0.3)),
		Leg: leg, Horizon: float64(min(leg*leg/7, 1000)), Scale: true, Exam: 8, ExamEvery: 80, Patience: 3,
	}
}

// values counts the weights and biases of the first network.
func values(p evolve.Problem) int { return max(1, (p.Inputs+1)*p.Outputs) }

// Validate checks the settings.
func (s Settings) Validate() error {
	return cmp.Or(
		evolve.Within("relay.noise", s.Noise, 0, 100),
		evolve.Within("relay.rate", s.Rate, 0, 100),
		evolve.Within("relay.leg", s.Leg, 0, math.MaxInt32),
		evolve.Within("relay.horizon", s.Horizon, 0, 1e9),
		evolve.Within("relay.exam", s.Exam, 1, 100_000),
		evolve.Within("relay.exam_every", s.ExamEvery, 1, math.MaxInt32),
		evolve.Within("relay.patience", s.Patience, 0, 1_000_000),
	)
}
