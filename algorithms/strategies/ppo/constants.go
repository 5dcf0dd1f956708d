package ppo

// The learner's constants, which are the same for every task. Its age is its steps over [Settings.Horizon].
const (
	// A round's steps are gone through so many times at an effort of 1, in so many minibatches each.
	epochs, minibatches = 2, 16
	// Inputs and advantages are clipped at so many deviations.
	largestInput, largestAdvantage = 5, 5

	// clip ends the gain from a step whose probability has changed by this share.
	clip = 0.2
	// The actor's rate is steered so that a round changes its policy by a Kullback-Leibler divergence of this over √(1 + age).
	divergence                    = 0.02
	firstRate, leastRate, topRate = 3e-4, 1e-6, 1e-2
	// An output's sum is pulled back from beyond ±bound, by pull/(1 + age)². A young actor would
	// otherwise hide from its own noise where the tanh is flat, and explore no more.
	bound, pull = 0.5, 0.2
	// The controller is the mean of the actor over the last eighth of its rounds, or this many.
	meanRounds = 14

	// The spreads' geometric mean is [Settings.Spread]/√(1 + age), down to leastSpread. Each
	// follows its own gradient, and keeps this share of its distance from that mean in a round.
	leastSpread, spreadKeep = 0.02, 0.99

	criticRate, criticWidth = 3e-3, 64
	// The unit of the critic's output moves this share of the way to that of each round's returns.
	unitRate = 0.05
	// A step that fails or passes a limit costs some of the usual rewards. That rises in a round with such a step, and else falls.
	costRise, costFall, leastCost, topCost = 1.05, 0.98, 1e-3, 100
	// A failure also costs so many of them at every later step.
	failureRewards = 3

	// Pruning leaves at least this share of the links, if the layers can be narrow enough. Much less would cut all paths.
	leastKept = 0.2
)
