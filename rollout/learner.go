package rollout

import "github.com/evolane/evolane/envs"

// learner controls one lane in place of the bank of fixed networks, through all
// episodes of a request with lifetime learning. It keeps no slice that it is given.
type learner interface {
	// begin starts an episode.
	begin(episode envs.Episode)
	// outputs returns what the action is made from, exploration included.
	outputs(observation []float64) []float64
	// learn is told what came of the last outputs.
	learn(step outcome)
	// learned returns the genome's values as they stand.
	learned() []float64
}

// outcome is what a learner sees after a step.
type outcome struct {
	// action is what was done, and observation what followed.
	action, observation []float64
	// lesson is the frame's Lesson, or else its Reward.
	lesson float64
	// final says that the episode or one game of it ended by the task's own
	// rule. After a game, observation already belongs to the next.
	final bool
}
