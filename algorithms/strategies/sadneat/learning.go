package sadneat

import (
	"context"
	"math"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/compact"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/softac"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/dense"
)

// family is the networks of a line that learns by gradient. The large actor explores and
// climbs the critics. Its small pupils follow it, and sit the exams.
type family struct {
	Key     rng.Key
	View    experience.View
	Learner *softac.Learner
	// Pupil has the links that the settings allow. Lean, if set, tries to do with fewer.
	Pupil, Lean *compact.Network
	// Owed is the number of updates that are due, and Imitation the rounds that copy a start network.
	Owed      float64
	Imitation int
}

// classroom is the scratch memory for a family's training.
type classroom struct {
	family       *family
	trainer      *softac.Trainer
	batch        *experience.Batch
	actor, pupil *dense.Pass
	wanted       dense.Matrix
}

// Where a fall ends an episode, a pupil's small errors cost too much, so the actor itself is pruned.
// It keeps all its links for the steps of its youth, and loses them in as many again. That slows
// its learning, and stops it below leastActorLinks, so only pupils go below that.
const youth, leastActorLinks = 42_000, 1000

// longestStudy bounds the updates between two chances to save the trial, at the usual effort.
const longestStudy = 4000

func (s *search) newFamily(key rng.Key, t traits) *family {
	p, replay := s.setup.Problem, &s.state.Replay
	inputs, links := p.Inputs, s.settings.Links
	if t.memory {
		inputs, links = replay.Layout.Inputs(), max(links-memoryLinks(replay.Layout), links/2, 1)
	}
	actor, critic := s.settings.widths(p)
	width := min(max(16*int(math.Round(math.Sqrt(float64(links))/8)), 32), 256)
	shape := dense.Shape{Sizes: []int{inputs, width, width, p.Outputs}}
	f := &family{
		Key:     key,
		View:    experience.View{Discount: t.discount, Lookahead: t.lookahead(replay.Ends), Inputs: make([]experience.Moments, inputs)},
		Learner: softac.New(key.For("learner"), inputs, replay.Layout.Actions, actor, critic),
		Pupil:   compact.New(shape, shape.Random(key.For("pupil"), 0.1)),
		Owed:    float64(min(replay.Rows, pace(p))) * s.settings.updatesPerStep(),
	}
	f.Pupil.Aim(min(links, f.Pupil.Links), s.rounds(pace(p)/3))
	return f
}

// study makes the updates that a family owes, or as many as one step may take.
func (s *search) study(ctx context.Context, f *family) error {
	if s.room.family != f {
		inputs, outputs := len(f.View.Inputs), s.setup.Problem.Outputs
		s.room = classroom{
			f, softac.NewTrainer(f.Learner, s.setup.Pool), experience.NewBatch(inputs, outputs),
			dense.NewPass(f.Learner.Actor.Shape, experience.BatchSize), dense.NewPass(f.Pupil.Shape, experience.BatchSize),
			dense.NewMatrix(outputs, experience.BatchSize),
		}
	}
	f.View.Absorb(&s.state.Replay)
	source := f.View.Source(&s.state.Replay)
	for left := longestStudy / max(1, s.settings.updatesPerStep()); f.owes() && left > 0; left -= softac.Updates {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if actor := f.Learner.Actor; s.state.Replay.Ends && actor.Goal == 0 && f.Learner.Rounds >= s.rounds(youth) {
			actor.Aim(min(max(f.Pupil.Goal, leastActorLinks), actor.Links), s.rounds(youth))
		}
		key, rate := f.Key.At(f.Learner.Rounds), s.rate(f)
		s.room.trainer.Train(softac.Round{
			Source: source, Key: key, Rate: rate, Imitate: f.Learner.Rounds < f.Imitation,
			Entropy: s.entropy(), AlphaRate: rate * s.alphaHaste(),
			Beside: func() { s.room.teachPupils(source, key.For("pupils"), 2*rate) },
		})
		f.Owed -= softac.Updates
	}
	return nil
}

// rounds returns the number in which a family learns from some steps.
func (s *search) rounds(steps int) int {
	return int(float64(steps) * s.settings.updatesPerStep() / softac.Updates)
}

func (f *family) owes() bool { return f.Owed >= softac.Updates }

// rate falls with a family's age, since no budget may change a trial's path.
func (s *search) rate(f *family) float64 {
	steps := float64(f.Learner.Rounds*softac.Updates) / s.settings.updatesPerStep()
	age := steps / float64(pace(s.setup.Problem))
	const first, last = 1e-3, 2e-4
	return last + (first-last)/math.FMA(age, age, 1)
}

// entropy is that of each continuous action. More of it finds better gaits, but costs precision and brings falls.
func (s *search) entropy() float64 {
	if large(s.setup.Problem) && !s.state.Replay.Ends {
		return -0.15
	}
	return -0.5
}

// alphaHaste is how fast the reward for entropy falls from its start. Critics of many inputs learn
// slowly, and without that reward the actor would follow their errors to the bounds of its actions.
func (s *search) alphaHaste() float64 {
	if size(s.setup.Problem) > 30 {
		return 0.25
	}
	return 2
}

// teachPupils moves them toward the actor, on recent states: those are where it now goes.
// The states are jittered, so that a pupil also learns how the actor corrects a stray.
func (c *classroom) teachPupils(source *experience.Source, key rng.Key, rate float64) {
	f, b, random := c.family, c.batch, key.Stream()
	source.Draw(b, min(source.Rows, max(source.Rows/3, 4000)), &random)
	for i := range b.Now.Rows {
		row := b.Now.Row(i)
		for j := range row {
			row[j] += float32(0.15 * random.Normal())
		}
	}
	softac.Expected(f.Learner.Actions, c.wanted, c.actor.Forward(f.Learner.Actor.Smooth, b.Now), b.Legal)
	for _, pupil := range []*compact.Network{f.Pupil, f.Lean} {
		if pupil != nil {
			softac.Imitate(f.Learner.Actions, c.pupil.Slope(), c.pupil.Forward(pupil.Weights, b.Now), b.Legal, c.wanted)
			pupil.Step(c.pupil.ByWeights(pupil.Weights), rate)
		}
	}
}

func (f *family) sound() bool {
	return f.Learner.Sound() && f.Pupil.Weights.Finite() && (f.Lean == nil || f.Lean.Weights.Finite())
}

// explorer returns the actor, with a deviation for each output.
func (f *family) explorer(replay *experience.Replay) *genome.Genome {
	l := replay.Layout
	s := newSketch(l.Observations, 2*l.Actions.Outputs())
	for i := range s.nodes {
		s.nodes[i].bias = softac.UnitSpread // The actor has none for a choice.
	}
	s.addLayers(f.Learner.Actor.Shape, f.Learner.Actor.Weights, s.addInputs(l, &f.View))
	return s.genome(f.View.Scaling(replay))
}

// examinee returns the actor itself once it is as small as its pupil, and until then the pupil.
func (f *family) examinee() *compact.Network {
	if actor := f.Learner.Actor; actor.Links <= f.Pupil.Goal {
		return actor
	}
	return f.Pupil
}

// controller returns a network as it would be handed over.
func (f *family) controller(replay *experience.Replay, n *compact.Network) *genome.Genome {
	l := replay.Layout
	s := newSketch(l.Observations, l.Actions.Outputs())
	s.addLayers(n.Shape, n.Smooth, s.addInputs(l, &f.View))
	return s.genome(f.View.Scaling(replay))
}

// leanIsReady starts a leaner copy of the pupil once that is pruned, and says whether it has reached its size.
func (f *family) leanIsReady() bool {
	if f.Lean == nil && f.Pupil.Left == 0 {
		f.Lean = f.Pupil.Offspring()
		f.resizeLean(true)
	}
	return f.Lean != nil && f.Lean.Left == 0
}

// resizeLean prunes the lean pupil further after an exam that it won, and regrows it after one that it lost.
func (f *family) resizeLean(won bool) {
	links := min(f.Lean.Goal*5/4+1, f.Pupil.Goal*4/5)
	if won {
		links = f.Lean.Goal * 3 / 5
	}
	f.Lean.Aim(links, 500)
}
