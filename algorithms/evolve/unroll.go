package evolve

import (
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
)

// Unroll asks for a fixed number of steps in each of [onpolicy.Lanes] lanes, in place of whole episodes.
// A lane whose episode ends begins another. The task must be [envs.Pausable].
type Unroll struct {
	Steps int
	// Shape and Weights are the request's genome as matrices, which all lanes share.
	Shape   dense.Shape
	Weights dense.Vector
	// Scaling is for the observation, and then for the task's privileged values.
	Scaling *genome.Scaling
	// Spread holds the deviation of the noise on each output's sum.
	Spread []float32
	// From is where an earlier unroll left the lanes. Without it they begin, out of step with each other.
	From *Paused
	// Spare is of no further use to the caller, so the result may take its memory.
	Spare onpolicy.Steps `cbor:"-"`
}

// Paused is lanes in the middle of their episodes.
type Paused struct {
	// State and Seen hold, for one simulator's lanes after another, its memory and its frame's observations and privileged values.
	State, Seen Floats
	Episodes    [onpolicy.Lanes]Episode
}

// Episode is how far a lane has got.
type Episode struct {
	// Steps have been taken, of at most Limit.
	Steps, Limit int
	Reward       float64
	// Violated says that one of them passed a limit of the task.
	Violated bool
}

// Unrolled answers an [Unroll]. The result's fitness is the mean of the lanes' summed rewards.
type Unrolled struct {
	Steps onpolicy.Steps
	// Observed covers a sample of the states, with their privileged values.
	Observed Observed
	// Begun counts the episodes that began, and Scores holds the rewards of those that ended without a failure.
	// That of a lane's first one, if it was cut short, is scaled to the usual length.
	Begun  int
	Scores []float64
	Paused Paused
}
