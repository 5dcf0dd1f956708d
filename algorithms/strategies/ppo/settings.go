package ppo

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Settings is the section "ppo". Of the section "learner", it reads all but the lines and their patience.
type Settings struct {
	Round   int     `json:"round" help:"steps that are played between two updates"`
	Lanes   int     `json:"lanes" help:"episodes that run side by side and pause for each update, a multiple of 32; 0 plays whole episodes"`
	Width   int     `json:"width" help:"nodes in each of the controller's two hidden layers, a multiple of 16"`
	Lambda  float64 `json:"lambda" help:"λ, the weight of later rewards against the critic's values when a step is rated"`
	Spread  float64 `json:"spread" help:"first deviation of the exploration noise, where an action runs from -1 to 1"`
	Horizon int     `json:"horizon" help:"steps by which the spread has narrowed to 0.7 of that, and pruning has reached learner.links"`
}

const (
	// unpruned is more links than any actor has.
	unpruned = 1_000_000
	// Where the length of a step is known, rewards count for about discountSeconds, and rate a step for lambdaSeconds.
	discountSeconds, lambdaSeconds = 1, 0.15
	// An actor with more outputs than this is twice as wide.
	fewOutputs = 8
	// mostValues bounds the numbers in a round's states, and so the memory that they take.
	mostValues = 1 << 28
)

func defaults(p evolve.Problem, s *strategy.Settings) {
	own, learner := Settings{Round: 8192, Lanes: 256, Width: 64, Lambda: 0.95, Spread: 0.5, Horizon: 4_000_000}, sadneat.Defaults(p)
	learner.Links, learner.Exams = unpruned, 0.03
	if p.Outputs > fewOutputs {
		own.Width *= 2
	}
	if p.StepSeconds > 0 {
		fading := func(seconds, least, most float64) float64 {
			return min(max(math.Round(1000*(1-p.StepSeconds/seconds))/1000, least), most)
		}
		learner.Discount, own.Lambda = fading(discountSeconds, 0.98, 0.995), fading(lambdaSeconds, 0.85, 0.95)
	}
	if p.Unpausable {
		// Such a simulator is far slower than the learner, so each of its steps is used more.
		own.Round, own.Lanes, own.Horizon, learner.Effort, learner.Exams = 2048, 0, 400_000, 4, 0.1
	}
	s.Sections["ppo"], s.Sections["learner"] = own, learner
}

func budget(p evolve.Problem) (evaluations, steps int) {
	if steps = 10_000_000; p.Unpausable {
		steps = 1_000_000
	}
	return steps, steps
}

func (s Settings) validate(p evolve.Problem) error {
	switch {
	case s.Lanes > 0 && p.Unpausable:
		return evolve.Refuse("ppo.lanes", "this task cannot pause its episodes, so it must be 0")
	case s.Lanes%onpolicy.Lanes != 0:
		return evolve.Refuse("ppo.lanes", "%d is not a multiple of %d", s.Lanes, onpolicy.Lanes)
	case s.Width%16 != 0:
		return evolve.Refuse("ppo.width", "%d is not a multiple of 16", s.Width)
	}
	return cmp.Or(
		evolve.Within("ppo.round", s.Round, 256, mostValues/(p.Inputs+p.Privileged+2*p.Outputs)),
		evolve.Within("ppo.lanes", s.Lanes, 0, s.Round),
		evolve.Within("ppo.width", s.Width, 16, 512),
		evolve.Within("ppo.lambda", s.Lambda, 0, 1),
		evolve.Within("ppo.spread", s.Spread, leastSpread, 2),
		evolve.Within("ppo.horizon", s.Horizon, 1, math.MaxInt32),
	)
}
