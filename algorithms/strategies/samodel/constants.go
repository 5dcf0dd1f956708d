package samodel

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
)

// constants holds what no setting changes.
type constants struct {
	// The warm-up takes at least warmUpEpisodes, and goes on to warmUpSteps within mostWarmUpEpisodes.
	warmUpEpisodes, mostWarmUpEpisodes, warmUpSteps int
	// The noise of the warm-up: at random, in every second episode at random, and around a baseline or a start network.
	random, lasting, aroundGuide evolve.Explore
	// aroundChallenger is that of every episode of an infill but the first.
	aroundChallenger evolve.Explore
	// An infill has leastInfill episodes until the trial has had singleEpisodes, and then grows to a growth-th of its steps.
	leastInfill, singleEpisodes, growth int

	modelHidden, policyHidden, valueHidden []int
	modelRate, policyRate, linearRate      float64
	valueRate, entropy                     float64
	// A round has updatesPerStep for each new step, from leastUpdates to mostUpdates. The model's networks get modelUpdates times as many.
	updatesPerStep, modelUpdates float64
	leastUpdates, mostUpdates    int
	// A new controller gets firstUpdates more, and is pruned in them. After a baseline or a start network it first copies that for imitation updates.
	firstUpdates, imitation int
	shards                  int
	// fallbackWork is what a step of the fallback costs, in updates.
	fallbackWork float64

	// Where modelChooses, it rates the controllers, of which one is linear. A robot's whole episode is beyond it.
	modelChooses bool
	// A linear controller is as good if its rating is behind by less than this share of the rewards' spread.
	linearMargin float64
	// Where true episodes choose, the newer controller wins if it is behind by less than this share of the way from the warm-up.
	newerMargin float64
	// Luck explains one true score up to rareLuck deviations from the imagined ones, and most of them up to usualLuck.
	rareLuck, usualLuck float64
	// Progress is a gain of a resolution-th of the way from the warm-up. A trial waits leastIdle rounds for it, however long they are.
	resolution float64
	leastIdle  int

	// A step at a limit costs fear, in the unit of the other penalties. The model's last so many surprises count against it.
	fear      float64
	surprises int
	// A round multiplies a margin by a factor from narrowest to widest.
	narrowest, widest float64
	// A bound has the share slack of the margin added, which is steadier than a longer tail would be.
	// The incumbent's may pass a limit by the share doubt, since each fit moves it.
	slack, doubt float64
}

func constantsFor(p evolve.Problem, effort float64) constants {
	width := min(max(16*((size(p)+2)/3), 32), 128)
	policyWidth := min(width, 64)
	c := constants{
		warmUpEpisodes: 2, mostWarmUpEpisodes: 8, warmUpSteps: 30 * size(p),
		random: evolve.Explore{Scale: 1}, lasting: evolve.Explore{Scale: 1, Correlation: 0.9},
		aroundGuide: evolve.Explore{Scale: 0.15, Correlation: 0.5}, aroundChallenger: evolve.Explore{Scale: 0.2, Correlation: 0.5},
		leastInfill: 1, singleEpisodes: 24, growth: 12,

		modelHidden: []int{width, width}, policyHidden: []int{policyWidth, policyWidth}, valueHidden: []int{width, width},
		modelRate: 0.2 / float64(width), policyRate: 0.2 / float64(policyWidth), linearRate: 0.02, valueRate: 0.1 / float64(width), entropy: -2.5,
		updatesPerStep: 0.6 * effort, modelUpdates: 3, leastUpdates: int(250 * math.Sqrt(effort)), mostUpdates: int(1200 * effort),
		firstUpdates: int(600 * math.Sqrt(effort)), imitation: 1500, shards: 1, fallbackWork: 0.3 * effort,

		modelChooses: true, linearMargin: 0.005, newerMargin: 0.02, rareLuck: 4, usualLuck: 1.5, resolution: 10, leastIdle: 4,

		fear: 8, surprises: 8, narrowest: 0.8, widest: 1.3, slack: 0.17, doubt: 0.4,
	}
	if sadneat.IsRobot(p) {
		c.leastInfill, c.aroundChallenger, c.fallbackWork = 2, evolve.Explore{Scale: 0.3}, 0.1*effort
		c.modelHidden, c.policyRate, c.entropy, c.shards, c.modelChooses = append(c.modelHidden, width), c.policyRate/2, -1, 2, false
	}
	if p.Outputs > 2 {
		c.lasting = c.random // Noise that lasts leads a body with many joints astray.
	}
	return c
}
