package sadneat

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
)

// constants holds what no setting changes. Times are in the task's steps, unless they say otherwise.
type constants struct {
	// pace is about the time in which a learner shows what it can do.
	pace int

	// The warm-up takes at least so many steps and episodes. With a baseline it begins with demonstrations, which have no noise.
	warmUpSteps, warmUpEpisodes, demonstrations int
	// The noise of the warm-up: at random, in every second episode at random, around a start network, and around a baseline.
	random, lasting, aroundStart, aroundBaseline evolve.Explore
	// restless is the actor's noise in every second episode of the far line.
	restless evolve.Explore
	// After a start network or a baseline, the actor copies it for some rounds, and gets some more updates.
	imitationRounds, imitationUpdates int

	actorWidth, criticWidth int
	// updatesPerStep is the critics'. One of a trial's steps makes at most longestStudy of them.
	updatesPerStep, longestStudy float64
	// The learning rate falls from the first to the last over about a pace.
	firstRate, lastRate float64
	// entropy is the target for each continuous action. More of it finds better gaits,
	// but costs precision and brings falls, so a task that has ended an episode gets cautiousEntropy.
	entropy, cautiousEntropy float64
	// temperatureRate is α's learning rate against the networks'. Critics of many inputs learn
	// slowly, and without α the actor would follow their errors to the bounds of its actions.
	temperatureRate float64

	// The student learns from the newest third of the steps, or so many.
	studentSteps int
	// Where a fall ends an episode, a student's small errors cost too much, so the actor itself is pruned.
	// It keeps its links until pruningStart, and takes as long again to come down to leastActorLinks or the student's.
	pruningStart, leastActorLinks int
	// The lean student is every leanEvery-th challenger, and takes leanRounds to change its size.
	leanEvery, leanRounds int

	// An exam tells apart a resolution-th of the way from random actions to the best, within the share longestExam of the trial.
	resolution, longestExam float64
	// Past longTrial, exams grow with the root of the trial's length.
	longTrial float64
	// A fast gait may fall in every second episode, which the line's own noise does not show.
	// So a robot's exam has an episode for each stepsPerFallCheck of the trial, up to fallChecks.
	stepsPerFallCheck, fallChecks int
	// guardedExam episodes keep a lucky challenger from replacing a controller that is known to be good.
	guardedExam int
	// Exams come haste times as soon while a line beats the incumbent even with its noise,
	// and mutantsWait times as late among mutants, which learn nothing from them.
	haste, mutantsWait int
}

func constantsFor(p evolve.Problem, s Settings, imitates bool) constants {
	d := size(p)
	c := constants{
		pace:        pace(p),
		warmUpSteps: min(max(d*d*d/3, 400), 4000), warmUpEpisodes: 3, demonstrations: 6,
		random: evolve.Explore{Scale: 1}, lasting: evolve.Explore{Scale: 1.5, Correlation: 0.97},
		aroundStart: evolve.Explore{Scale: 0.3}, aroundBaseline: evolve.Explore{Scale: 0.4, Correlation: 0.5},
		restless:        evolve.Explore{Scale: 1, Correlation: 0.8, Deviations: true},
		imitationRounds: 1000, imitationUpdates: 2000,

		actorWidth: 64, updatesPerStep: math.Sqrt(s.Effort), longestStudy: 4000,
		firstRate: 1e-3, lastRate: 2e-4, entropy: -0.5, cautiousEntropy: -0.5, temperatureRate: 2,

		studentSteps: 4000, pruningStart: 42_000, leastActorLinks: 1000, leanEvery: 3, leanRounds: 500,

		resolution: 50, longestExam: 0.06, longTrial: 100_000, stepsPerFallCheck: 75_000, guardedExam: 6, haste: 3, mutantsWait: 3,
	}
	if IsRobot(p) {
		c.actorWidth, c.entropy, c.fallChecks = 128, -0.15, 8
	}
	if d > 30 {
		c.temperatureRate = 0.25
	}
	if actionsOf(p).Continuous > 2 {
		c.lasting = c.random // Noise that lasts leads a body with many joints astray.
	}
	if s.Robust {
		c.longestStudy = min(c.longestStudy, 200_000/float64(d)) // A trial can be saved only between its steps.
	}
	if s.Robust && !imitates {
		c.warmUpSteps = min(c.warmUpSteps, max(d*d*d/3, 100, 8*stepLimit(p))) // Short episodes may be dear all the same.
	}
	// Effort goes half to more updates and half to wider critics, whose cost is the square of their width.
	c.criticWidth = 16 * max(2, int(math.Round(float64(c.actorWidth)/16*math.Sqrt(math.Sqrt(s.Effort)))))
	return c
}
