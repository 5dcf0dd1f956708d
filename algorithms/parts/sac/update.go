package sac

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
)

// Updates is the number of times that a round moves the critics. It moves the actor once.
const Updates = 2

// Trainer holds the scratch memory for a learner's rounds, which changes no result.
type Trainer struct {
	learner     *Learner
	pair        *cores.Pair
	workspaces  [2]*workspace
	batches     [Updates]criticBatch
	actorUpdate actorUpdate
}

// criticBatch is a batch with the distributions that the critics should predict for it.
type criticBatch struct {
	*experience.Batch
	target dense.Matrix
}

// actorUpdate is what a batch says about the actor.
type actorUpdate struct {
	gradient dense.Vector
	// entropy is the mean for one continuous action, and gap is a sample of [Learner.Gap].
	entropy, gap float64
}

// NewTrainer returns a trainer that borrows one of the pool's idle cores.
func NewTrainer(l *Learner, pool *cores.Pool) *Trainer {
	t := &Trainer{learner: l, pair: pool.Pair(), actorUpdate: actorUpdate{gradient: l.Actor.Shape.Zeros()}}
	for i := range t.batches {
		t.batches[i] = criticBatch{experience.NewBatch(l.Actor.Shape.Sizes[0], l.Actions.Outputs()), dense.NewMatrix(atoms, batch)}
	}
	return t
}

// Round describes one round of learning.
type Round struct {
	Sampler experience.Sampler
	Key     rng.Key
	Rate    float64
	// Entropy is the goal for each continuous action, and AlphaRate how fast the reward for it follows.
	Entropy, AlphaRate float64
	// Imitate has the actor copy the recorded actions, and not climb the critics.
	Imitate bool
	// Beside is other work that reads the learner, and runs while that stands still.
	Beside func()
}

// Train takes a round. Its first jobs only read the weights, and each of its second
// jobs changes one network. So the result is the same on any number of cores.
func (t *Trainer) Train(round Round) {
	l := t.learner
	t.pair.Each(2+Updates, func(side, job int) {
		random := round.Key.At(job).Stream()
		switch job {
		case 0:
			t.workspace(side).differentiate(&t.actorUpdate, round, &random)
		case 1 + Updates:
			round.Beside()
		default:
			t.workspace(side).prepare(t.batches[job-1], round.Sampler, &random)
		}
	})
	t.pair.Each(len(l.Critics)+1, func(side, job int) {
		if job < len(l.Critics) {
			t.workspace(side).trainCritic(job, t.batches[:], round.Rate)
		} else {
			l.follow(t.actorUpdate, round)
		}
	})
	l.Rounds++
}

func (t *Trainer) workspace(side int) *workspace {
	if t.workspaces[side] == nil {
		t.workspaces[side] = newWorkspace(t.learner)
	}
	return t.workspaces[side]
}

func (l *Learner) critic() [2]dense.Vector {
	return [2]dense.Vector{l.Critics[0].Weights, l.Critics[1].Weights}
}

// prepare draws a criticBatch. Its target is the distribution of reward + discount·(Z − α·ln π),
// where Z is what the lower target critic expects of the actor's next action.
func (r *workspace) prepare(l criticBatch, sampler experience.Sampler, random *rng.Stream) {
	sampler.Transitions(l.Batch, random)
	r.act(l.Next, l.NextLegal, random)
	r.evaluate(r.Targets, l.Next, r.sample.Action)
	r.weigh(1)
	α := r.Temperature.Alpha()
	for j, discount := range l.Discount {
		l.Reward[j] -= float32(discount * α * r.sample.LogDensity[j])
	}
	project(batch, l.target.Data, r.p[0].Data, r.p[1].Data, r.share[0], l.Reward, l.Discount, l.target.Stride)
}

// trainCritic lowers a critic's cross-entropy to each criticBatch's target.
func (r *workspace) trainCritic(i int, batches []criticBatch, rate float64) {
	critic, pass := &r.Critics[i], r.critics[0]
	for _, l := range batches {
		p := pass.Forward(critic.Weights, l.Now, l.Action)
		p.Softmax()
		dense.Subtract(pass.Slope(), p, l.target)
		critic.Step(pass.Back(critic.Weights).ByWeights(), rate)
	}
	if r.Rounds%4 == 0 {
		critic.Shape.Rescale(critic.Weights)
	}
	r.Targets[i].Approach(critic.Weights, 0.02)
}

// differentiate takes the actor's gradient of α·ln π − Q on a batch.
func (r *workspace) differentiate(a *actorUpdate, round Round, random *rng.Stream) {
	b, slope, outputs := r.batch, r.actor.Slope(), r.Actions.Outputs()
	round.Sampler.Steps(b, random)
	sums := r.act(b.Now, b.Legal, random)
	clear(slope.Data)
	a.entropy, a.gap = round.Entropy, r.Gap
	if round.Imitate {
		r.Actions.Imitate(slope, sums, b.Legal, b.Action)
		for i := outputs; i < sums.Rows; i++ {
			copy(slope.Row(i), sums.Row(i)) // toward a deviation of e^−1.5
		}
	} else {
		r.evaluate(r.critic(), b.Now, r.sample.Action)
		if r.Actions.Continuous > 0 {
			a.entropy = r.climb(sums)
		}
		if len(r.Actions.Choices) > 0 {
			a.gap = r.compare(sums, random)
		}
	}
	copy(a.gradient, r.actor.Back(r.Actor.Weights).ByWeights())
}

// climb sets the actor's slope for its continuous actions, after evaluate has seen them, and returns their entropy.
func (r *workspace) climb(sums dense.Matrix) (entropy float64) {
	r.weigh(1)
	for i, byAction := range []dense.Matrix{r.byAction, r.byActionToo} {
		expectBack(batch, r.critics[i].Slope().Data, r.p[i].Data, r.q[i], r.share[i], r.p[i].Stride)
		r.critics[i].Back(r.Critics[i].Weights).ByLastInputs(byAction)
	}
	r.byAction.Add(r.byActionToo)
	r.sample.Back(r.actor.Slope(), sums, r.byAction, r.Temperature.Alpha())
	return r.sample.Entropy()
}

// follow moves the actor, and α toward the value that gives the round's entropy.
func (l *Learner) follow(a actorUpdate, round Round) {
	l.Actor.Step(a.gradient, round.Rate)
	l.Temperature.Follow(a.entropy, round.Entropy, round.AlphaRate)
	l.Gap = math.FMA(0.02, a.gap-l.Gap, l.Gap)
}
