package evolve

import (
	"cmp"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
)

// Request asks for one true evaluation. It is all that a simulator needs
// besides the task, so it can be sent to another machine.
type Request struct {
	Genome *genome.Genome
	// Seed is the first episode's seed. Those of the others derive from it.
	Seed     uint64
	Episodes int
	// Stage is the curriculum's stage.
	Stage int
	// Learning, if set, lets the weights learn through the episodes.
	Learning *Learning
	// WeightLimit, unless it is 0, keeps what is learned within ± this.
	WeightLimit float64
	// Observe asks for [Result.Observed].
	Observe bool
	// Relay, if set, lets other genomes take over from Genome. It needs Observe and one episode.
	Relay *Relay `cbor:",omitempty"`
	// Explore, if set, adds noise to the outputs of a rectified network.
	Explore *Explore `cbor:",omitempty"`
	// Record asks for [Result.Transitions]. Of several episodes, it gives the last.
	Record bool `cbor:",omitempty"`
	// RecordFailure asks for those of an episode that fails, too.
	RecordFailure bool `cbor:",omitempty"`
	// MaxSteps, unless it is 0, cuts an episode off before the task's own limit.
	MaxSteps int `cbor:",omitempty"`
	// Policy, if set, acts in place of Genome, which must still fit the task. Explore
	// then adds Scale·ε/2 to each output, within 0 and 1.
	Policy FixedPolicy `cbor:"Pilot,omitempty"`
	// Trace asks for [Result.Trace]. It needs one episode.
	Trace bool `cbor:",omitempty"`
	// Watch asks for [Result.Seen].
	Watch bool `cbor:",omitempty"`
	// Accept, if set, makes the network read an input's last good value in place of one outside these, as an export does.
	Accept *envs.Ranges `cbor:",omitempty"`
	// Unroll, if set, asks for [Result.Unrolled] in place of episodes. The other requests of its step must do so too.
	Unroll *Unroll `cbor:",omitempty"`
	// Quiet and Margins are nil, or have a distance for each of the task's limits. Explore adds no noise while the
	// episode is about to come within Quiet of one. Within Margins the baseline takes over, for the rest of the episode.
	Quiet, Margins []float64 `cbor:",omitempty"`
	// Lookahead goes with either. It has the steps for which each excess is taken to go on rising.
	Lookahead []float64 `cbor:",omitempty"`
}

// FixedPolicy is a controller that is no network.
type FixedPolicy string

// The fixed policies. On a task that scores whole episodes there can only be a baseline.
const (
	// Baseline is the user's own controller: see [Problem.Baseline].
	Baseline FixedPolicy = "baseline"
	// Random draws each action anew, evenly from those that are allowed.
	Random FixedPolicy = "random"
	// Idle does nothing: each value of its action is the allowed one nearest to 0.
	Idle FixedPolicy = "do-nothing"
)

// Explore makes each output that the task reads sigmoid(2·(u + Scale·deviation·ε)),
// where u is its sum and ε a unit normal that the episode's seed fixes.
type Explore struct {
	Scale float64
	// Correlation is that of an output's ε from one step to the next, from 0 to 1.
	Correlation float64
	// Deviations says that the network has a second output y for each that the task
	// reads, after all of those. The deviation is then exp(−5 + 7y), and otherwise 1.
	Deviations bool
}

// Relay divides an episode into legs, each played by a network that starts clean.
// The last leg runs to the end, and none starts less than a leg before the step limit.
type Relay struct {
	// Leg is the number of steps in a leg.
	Leg int
	// Next holds the genomes of the second leg onward.
	Next []*genome.Genome
}

// Player returns the genome that plays a leg, counted from 0.
func (r *Request) Player(leg int) *genome.Genome {
	if leg == 0 {
		return r.Genome
	}
	return r.Relay.Next[leg-1]
}

// Learning holds the constants of lifetime learning.
type Learning struct {
	Rate        float64 `json:"rate" help:"step of backpropagation from the state's value"`
	ActorRate   float64 `json:"actor_rate" help:"step of backpropagation from the action's outputs"`
	Discount    float64 `json:"discount" help:"γ, the weight of the next state's value"`
	Noise       float64 `json:"noise" help:"exploration adds a uniform number within ± this to each output"`
	RewardScale float64 `json:"reward_scale" help:"factor that fits returns into the value output's range"`
}

// Validate checks the settings.
func (l Learning) Validate() error {
	return cmp.Or(
		Within("learning.rate", l.Rate, 0, largest),
		Within("learning.actor_rate", l.ActorRate, 0, largest),
		Within("learning.discount", l.Discount, 0, 1),
		Within("learning.noise", l.Noise, 0, 1),
		Within("learning.reward_scale", l.RewardScale, 0, largest),
	)
}

// FailedFitness is the score of an evaluation in which a number was not finite
// or the simulator failed. It ranks below any real fitness.
const FailedFitness = -1e300

// Result answers a [Request].
type Result struct {
	// Fitness is the mean of the episodes' summed rewards. It is always finite.
	Fitness float64
	// Steps counts the task steps of all episodes.
	Steps int
	// Rate is the mean of the task's own figure, such as success, from 0 to 1.
	Rate float64
	// Failed says that Fitness is [FailedFitness].
	Failed bool
	// Learned replaces the genome's values after lifetime learning.
	Learned []float64
	// Observed summarises the observations, if the request asked for that.
	Observed *Observed
	// Transitions is the episode, if the request asked for it. The last step of one that failed has no reward, and changes nothing.
	Transitions *Transitions `cbor:",omitempty"`
	// Trace is the episode in the task's own units, if the request asked for it, even if it failed.
	Trace *Trace `cbor:",omitempty"`
	// Seen holds the ranges of what the controller observed, if the request asked for them and did not fail.
	Seen *envs.Ranges `cbor:",omitempty"`
	// BadInputs counts the values that were outside [Request.Accept].
	BadInputs int `cbor:",omitempty"`
	// Unrolled is nil unless the request was an [Unroll] and did not fail.
	Unrolled *Unrolled `cbor:",omitempty"`
	// Safety is nil if the task has no limits, or no step was taken.
	Safety *Safety `cbor:",omitempty"`
}

// Observed holds sums over the observations of an evaluation, for each input.
type Observed struct {
	Count        int
	Sum, Squares []float64
	// Rewards holds the sum of each leg of a relay, and States the observation before
	// each. If the step limit ended an episode of several legs, its last one follows.
	Rewards []float64   `cbor:",omitempty"`
	States  [][]float32 `cbor:",omitempty"`
}
