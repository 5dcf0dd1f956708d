package softac

import (
	"math"

	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/dense"
)

// Updates is the number of times that a round moves the critics. It moves the actor once.
const Updates = 2

// Trainer holds the scratch memory for a learner's rounds, which changes no result.
type Trainer struct {
	learner *Learner
	pair    *cores.Pair
	rooms   [2]*room
	lessons [Updates]lesson
	advice  advice
}

// lesson is a batch with the distributions that the critics should predict for it.
type lesson struct {
	*experience.Batch
	target dense.Matrix
}

// advice is what a batch says about the actor.
type advice struct {
	gradient dense.Vector
	// entropy is the mean for one continuous action, and gap is a sample of [Learner.Gap].
	entropy, gap float64
}

// NewTrainer returns a trainer that borrows one of the pool's idle cores.
func NewTrainer(l *Learner, pool *cores.Pool) *Trainer {
	t := &Trainer{learner: l, pair: pool.Pair(), advice: advice{gradient: l.Actor.Shape.Zeros()}}
	for i := range t.lessons {
		t.lessons[i] = lesson{experience.NewBatch(l.Actor.Shape.Sizes[0], l.Actions.Outputs()), dense.NewMatrix(atoms, batch)}
	}
	return t
}

// Round describes one round of learning.
type Round struct {
	Source *experience.Source
	Key    rng.Key
	Rate   float64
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
			t.room(side).advise(&t.advice, round, &random)
		case 1 + Updates:
			round.Beside()
		default:
			t.room(side).prepare(t.lessons[job-1], round.Source, &random)
		}
	})
	t.pair.Each(len(l.Critics)+1, func(side, job int) {
		if job < len(l.Critics) {
			t.room(side).teachCritic(job, t.lessons[:], round.Rate)
		} else {
			l.follow(t.advice, round)
		}
	})
	l.Rounds++
}

func (t *Trainer) room(side int) *room {
	if t.rooms[side] == nil {
		t.rooms[side] = newRoom(t.learner)
	}
	return t.rooms[side]
}

func (l *Learner) alpha() float32 { return float32(exact.Exp(l.LogAlpha)) }

func (l *Learner) critic() [2]dense.Vector {
	return [2]dense.Vector{l.Critics[0].Weights, l.Critics[1].Weights}
}

// prepare draws a lesson. Its target is the distribution of reward + discount·(Z − α·ln π),
// where Z is what the lower target critic expects of the actor's next action.
func (r *room) prepare(l lesson, source *experience.Source, random *rng.Stream) {
	source.Draw(l.Batch, source.Rows, random)
	source.Follow(l.Batch)
	r.act(l.Next, l.NextLegal, random)
	r.judge(r.Targets, l.Next, r.action)
	r.weigh(1)
	α := r.alpha()
	for j, discount := range l.Discount {
		l.Reward[j] -= float32(discount * α * r.logDensity[j])
	}
	project(batch, l.target.Data, r.p[0].Data, r.p[1].Data, r.share[0], l.Reward, l.Discount, l.target.Stride)
}

// teachCritic lowers a critic's cross-entropy to each lesson's target.
func (r *room) teachCritic(i int, lessons []lesson, rate float64) {
	critic, pass := &r.Critics[i], r.critics[0]
	for _, l := range lessons {
		p := pass.Forward(critic.Weights, l.Now, l.Action)
		softmax(batch, p.Data, atoms, p.Stride)
		subtract(len(p.Data), pass.Slope().Data, p.Data, l.target.Data)
		critic.Adam.Step(critic.Weights, pass.ByWeights(critic.Weights), rate)
	}
	if r.Rounds%4 == 0 {
		r.CriticShape.Rescale(critic.Weights)
	}
	r.Targets[i].Approach(critic.Weights, 0.02)
}

// advise takes the actor's gradient of α·ln π − Q on a batch.
func (r *room) advise(a *advice, round Round, random *rng.Stream) {
	b, slope, outputs := r.batch, r.actor.Slope(), r.Actions.Outputs()
	round.Source.Draw(b, round.Source.Rows, random)
	sums := r.act(b.Now, b.Legal, random)
	clear(slope.Data)
	a.entropy, a.gap = round.Entropy, r.Gap
	if round.Imitate {
		Imitate(r.Actions, slope, sums, b.Legal, b.Action)
		for i := outputs; i < sums.Rows; i++ {
			copy(slope.Row(i), sums.Row(i)) // toward a deviation of e^−1.5
		}
	} else {
		r.judge(r.critic(), b.Now, r.action)
		if r.Actions.Continuous > 0 {
			a.entropy = r.climb(sums)
		}
		if len(r.Actions.Choices) > 0 {
			a.gap = r.compare(sums, random)
		}
	}
	copy(a.gradient, r.actor.ByWeights(r.Actor.Weights))
}

// climb sets the actor's slope for its continuous actions, after judge has seen them, and returns their entropy.
func (r *room) climb(sums dense.Matrix) (entropy float64) {
	r.weigh(1)
	for i, byAction := range []dense.Matrix{r.byAction, r.byActionToo} {
		expectBack(batch, r.critics[i].Slope().Data, r.p[i].Data, r.q[i], r.share[i], r.p[i].Stride)
		r.critics[i].ByLastInputs(byAction, r.Critics[i].Weights)
	}
	slope := r.actor.Slope()
	for i := range r.Actions.Continuous {
		byAction, spread := r.byAction.Row(i), r.Actions.Outputs()+i
		for j, x := range r.byActionToo.Row(i) {
			byAction[j] += x
		}
		sampleBack(batch, slope.Row(i), slope.Row(spread), byAction, r.action.Row(i), sums.Row(spread), r.noise.Row(i), r.alpha())
	}
	for _, x := range r.logDensity {
		entropy -= float64(x)
	}
	return entropy / float64(batch*r.Actions.Continuous)
}

// follow moves the actor, and α toward the value that gives the round's entropy.
func (l *Learner) follow(a advice, round Round) {
	l.Actor.Step(a.gradient, round.Rate)
	lack := min(max(3*(round.Entropy-a.entropy), -1), 1)
	l.LogAlpha = min(max(math.FMA(round.AlphaRate, lack, l.LogAlpha), -14), 0)
	l.Gap = math.FMA(0.02, a.gap-l.Gap, l.Gap)
}
