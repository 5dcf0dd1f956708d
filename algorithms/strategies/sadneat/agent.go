package sadneat

import (
	"context"
	"math"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/distill"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/prune"
	"github.com/evolane/evolane/algorithms/parts/sac"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/exact/rng"
)

// agent is the networks of a line that learns by gradient. The large actor explores and
// climbs the critics. Its small students follow it, and take the exams.
type agent struct {
	Key     rng.Key
	View    experience.View
	Learner *sac.Learner
	// Student has the links that the settings allow. Lean, if set, tries to do with fewer.
	Student, Lean *prune.Network
	// Owed is the number of updates that are due, and Imitation the rounds that copy a start network.
	Owed      float64
	Imitation int
}

// workspace is the scratch memory for an agent's training.
type workspace struct {
	agent    *agent
	trainer  *sac.Trainer
	students *distill.Workspace
}

func (s *Search) newAgent(key rng.Key, t traits) *agent {
	buffer := &s.state.Buffer
	view := experience.NewView(buffer.Layout, t.memory, t.discount, t.lookahead(buffer.Ends))
	links := max(s.settings.Links-view.Memory.Links(buffer.Layout.Observations), s.settings.Links/2, 1)
	width := min(max(16*int(math.Round(math.Sqrt(float64(links))/8)), 32), 256)
	shape := dense.Shape{Sizes: []int{len(view.Inputs), width, width, s.setup.Problem.Outputs}}
	a := &agent{
		Key: key, View: view,
		Learner: sac.New(key.For("learner"), len(view.Inputs), buffer.Layout.Actions, s.actorWidth, s.criticWidth),
		Student: prune.New(shape, shape.Random(key.For("pupil"), 0.1)),
		Owed:    float64(min(buffer.Rows, s.pace)) * s.updatesPerStep,
	}
	a.Student.Aim(min(links, a.Student.Links), s.rounds(s.pace/3))
	return a
}

// learn makes the updates that an agent owes after some new steps, or as many as a trial's step may take.
func (s *Search) learn(ctx context.Context, a *agent, steps int) error {
	buffer, actor := &s.state.Buffer, a.Learner.Actor
	if s.workspace.agent != a {
		s.workspace = workspace{a, sac.NewTrainer(a.Learner, s.setup.Pool), distill.NewWorkspace(a.Learner.Actions, actor.Shape, a.Student.Shape)}
	}
	a.Owed = math.FMA(float64(steps), s.updatesPerStep, a.Owed)
	a.View.Absorb(buffer)
	all, entropy := a.View.Source(buffer), s.entropy
	all.Margins = s.Margins().Widths()
	recent := all.Newest(max(all.Rows/3, s.studentSteps))
	if buffer.Ends {
		entropy = s.cautiousEntropy
	}
	for left := s.longestStudy / max(1, s.updatesPerStep); a.owes() && left > 0; left -= sac.Updates {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if buffer.Ends && actor.Goal == 0 && a.Learner.Rounds >= s.rounds(s.pruningStart) {
			actor.Aim(min(max(a.Student.Goal, s.leastActorLinks), actor.Links), s.rounds(s.pruningStart))
		}
		key, rate := a.Key.At(a.Learner.Rounds), s.rate(a)
		s.workspace.trainer.Train(sac.Round{
			Sampler: all, Key: key, Rate: rate, Imitate: a.Learner.Rounds < a.Imitation, Entropy: entropy, AlphaRate: rate * s.temperatureRate,
			Beside: func() { s.workspace.students.Step(recent, key.For("pupils"), 2*rate, actor.Smooth, a.Student, a.Lean) },
		})
		a.Owed -= sac.Updates
	}
	return nil
}

// rounds returns the number in which an agent learns from some steps.
func (s *Search) rounds(steps int) int { return int(float64(steps) * s.updatesPerStep / sac.Updates) }

func (a *agent) owes() bool { return a.Owed >= sac.Updates }

// rate falls with an agent's age, since no budget may change a trial's path.
func (s *Search) rate(a *agent) float64 {
	age := float64(a.Learner.Rounds*sac.Updates) / s.updatesPerStep / float64(s.pace)
	return s.lastRate + (s.firstRate-s.lastRate)/math.FMA(age, age, 1)
}

func (a *agent) sound() bool {
	return a.Learner.Sound() && a.Student.Weights.Finite() && (a.Lean == nil || a.Lean.Weights.Finite())
}

func (a *agent) inputs(buffer *experience.Buffer) distill.Inputs {
	return distill.Inputs{Units: buffer.Units, Memory: a.View.Memory, Moments: a.View.Inputs}
}

// explorer returns the actor, with a spread for each output.
func (a *agent) explorer(buffer *experience.Buffer) *genome.Genome {
	return distill.Genome(a.inputs(buffer), a.Learner.Actor.Shape, a.Learner.Actor.Weights, 2*a.Learner.Actions.Outputs())
}

// controller returns a network as it would be handed over.
func (a *agent) controller(buffer *experience.Buffer, n *prune.Network) *genome.Genome {
	return distill.Genome(a.inputs(buffer), n.Shape, n.Smooth, a.Learner.Actions.Outputs())
}

// challenger returns the actor itself once it is as small as its student, and until then the student.
func (a *agent) challenger() *prune.Network {
	if actor := a.Learner.Actor; actor.Links <= a.Student.Goal {
		return actor
	}
	return a.Student
}

// leanIsReady starts a leaner copy of the student once that is pruned, and says whether it has reached its size.
func (s *Search) leanIsReady(a *agent) bool {
	if a.Lean == nil && a.Student.Left == 0 {
		a.Lean = a.Student.Clone()
		s.resizeLean(a, true)
	}
	return a.Lean != nil && a.Lean.Left == 0
}

// resizeLean prunes the lean student further after an exam that it won, and regrows it after one that it lost.
func (s *Search) resizeLean(a *agent, won bool) {
	links := min(a.Lean.Goal*5/4+1, a.Student.Goal*4/5)
	if won {
		links = a.Lean.Goal * 3 / 5
	}
	a.Lean.Aim(links, s.leanRounds)
}

func (s *Search) report() *strategy.Report {
	figures := map[string]float64{"line": float64(s.state.Turns.Line)}
	if a := s.line().Agent; a != nil && a.sound() {
		figures["entropy_weight"], figures["student_links"] = float64(a.Learner.Temperature.Alpha()), float64(a.Student.Links)
	}
	return &strategy.Report{Figures: figures}
}
