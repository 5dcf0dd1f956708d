package samodel

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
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

	// Where modelChooses, it rates the controllers, of which one is linear. A robot's whole episode is beyond it.
	modelChooses bool
	// A linear controller is as good if its rating is behind by less than this share of the rewards' spread.
	linearMargin float64
	// Luck explains one true score up to rareLuck deviations from the imagined ones, and most of them up to usualLuck.
	rareLuck, usualLuck float64
	// Progress is a gain of a resolution-th of the way from the warm-up. A trial waits leastIdle rounds for it, however long they are.
	resolution float64
	leastIdle  int
}

func constantsFor(p evolve.Problem, effort float64) constants {
	d := size(p)
	width := int(K("width", float64(min(max(16*((d+2)/3), 32), 128))))
	pw := int(K("pw", float64(min(width, 64))))
	c := constants{
		warmUpEpisodes: int(K("warm", 2)), mostWarmUpEpisodes: 8, warmUpSteps: 30 * d,
		random: evolve.Explore{Scale: 1, Correlation: K("rc", 0)}, lasting: evolve.Explore{Scale: K("ls", 1), Correlation: K("lc", 0.9)},
		aroundGuide: evolve.Explore{Scale: K("gs", 0.15), Correlation: 0.5}, aroundChallenger: evolve.Explore{Scale: K("noise", 0.2), Correlation: K("nc", 0.5)},
		leastInfill: 1, singleEpisodes: 24, growth: 12,

		modelHidden: []int{width, width}, policyHidden: []int{pw, pw}, valueHidden: []int{width, width},
		modelRate: K("mr", 0.2) / float64(width), policyRate: K("pr", 0.2) / float64(pw), linearRate: K("lr", 0.02), valueRate: K("vr", 0.1) / float64(width), entropy: K("ent", -2.5),
		updatesPerStep: K("ups", 0.8) * effort, modelUpdates: K("mu", 3), leastUpdates: int(K("upd", 250) * math.Sqrt(effort)), mostUpdates: int(K("most", 1400) * effort),
		firstUpdates: int(K("first", 600) * math.Sqrt(effort)), imitation: 1500, shards: int(K("shards", 1)),

		modelChooses: !robot(p), linearMargin: 0.005, rareLuck: 4, usualLuck: 1.5, resolution: 10, leastIdle: 4,
	}
	if robot(p) {
		c.entropy, c.leastInfill, c.aroundChallenger = K("ent", -1), 2, evolve.Explore{Scale: K("noise", 0.3), Correlation: K("nc", 0)}
		c.policyRate, c.shards = c.policyRate/2, 2
	}
	if robot(p) {
		c.modelHidden = append(c.modelHidden, width)
		for range int(K("vdeep", 0)) {
			c.valueHidden = append(c.valueHidden, width)
		}
	}
	if p.Outputs > 2 {
		c.lasting = c.random // Noise that lasts leads a body with many joints astray.
	}
	return c
}
