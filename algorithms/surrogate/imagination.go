package surrogate

import (
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

const (
	// A generation or infill has as many episodes recorded as could take recordedSteps. The model learns from the newest keptSteps.
	recordedSteps, keptSteps = 6000, 20_000
	// A fit gives a network this many updates for each unit of its width, and the first fit some times as many.
	updatesPerUnit, firstFit = 10, 4
	// A task of up to smallTask observations and actions gets narrow networks, and a memory if it needs one.
	smallTask, narrow, wide = 12, 32, 64
	largestTask             = 128
)

func isSmall(p evolve.Problem) bool { return p.Inputs+p.Outputs <= smallTask }

// imagination rates a genome by an episode in each member of a learned simulator. Their mean is μ, and their spread σ.
type imagination struct {
	setup strategy.Setup
	// spec's step limit is the horizon. True episodes may have beyond steps more.
	spec    envs.Spec
	beyond  int
	learned learned

	// These last for a round. The world is nil while no episode has given a step.
	world   *dynamics.World
	scaling *genome.Scaling
	seeds   rng.Key
}

type learned struct {
	Steps experience.Buffer
	Model dynamics.Model
	// Outlasted says that a true episode has gone on past the horizon.
	Outlasted bool
}

// unimaginable says why a learned simulator cannot stand for a problem, if it cannot.
func unimaginable(p evolve.Problem) error {
	const key = "surrogate.model"
	switch {
	case !p.StepRewards:
		return evolve.Refuse(key, "dynamics learns from steps, and this task only scores whole episodes")
	case p.Actions.Masked:
		return evolve.Refuse(key, "dynamics cannot learn which actions this task forbids")
	case p.Inputs+p.Outputs > largestTask:
		return evolve.Refuse(key, "dynamics takes up to %d observations and actions, and this task has %d", largestTask, p.Inputs+p.Outputs)
	}
	return nil
}

func newImagination(setup strategy.Setup, horizon int) (*imagination, error) {
	p := setup.Problem
	length := cmp.Or(p.MaxSteps, 1000)
	horizon = min(cmp.Or(horizon, length), length)
	m := &imagination{
		setup: setup, beyond: length - horizon,
		spec: envs.Spec{Observations: p.Inputs, Actions: p.Actions, Names: p.Names, Limits: p.Limits, MaxSteps: horizon},
	}
	m.forget()
	return m, unimaginable(p)
}

func (m *imagination) state() any { return &m.learned }

func (m *imagination) forget() {
	layout := experience.Layout{Observations: m.spec.Observations, Actions: action.SpaceOf(m.spec.Actions), Robust: true, Limits: len(m.spec.Limits)}
	m.learned = learned{Steps: experience.Buffer{Layout: layout, Keep: max(keptSteps, 4*m.spec.MaxSteps)}}
}

func (m *imagination) prepare(requests []evolve.Request) {
	recorded := min(max(recordedSteps/m.spec.MaxSteps, 1), len(requests))
	for i := range recorded {
		r := &requests[i*len(requests)/recorded]
		r.Record, r.RecordFailure = true, true
	}
}

// observe keeps the steps within the horizon, which are those that it will have to imagine.
func (m *imagination) observe(results []evolve.Result) {
	l := &m.learned
	for _, result := range results {
		if t := result.Transitions; l.Steps.Layout.Fits(t) {
			l.Outlasted = l.Outlasted || t.Steps() > m.spec.MaxSteps
			l.Steps.Add([]*evolve.Transitions{t.First(m.spec.MaxSteps)})
		}
	}
}

func (m *imagination) update(ctx context.Context, at strategy.Position, refit bool) (err error) {
	l, key := &m.learned, m.setup.Key.For("dynamics").At(at.Rows)
	m.world, m.scaling, m.seeds = nil, at.Scaling, key.For("episodes")
	switch {
	case l.Steps.Rows == 0:
	case refit || l.Model.Searched == 0:
		m.world, err = l.Model.Fit(ctx, &l.Steps, m.fitting(key))
	default:
		m.world = l.Model.World(&l.Steps, m.spec)
	}
	return err
}

func (m *imagination) fitting(key rng.Key) dynamics.Fitting {
	p, width := m.setup.Problem, wide
	if isSmall(p) {
		width = narrow
	}
	f := dynamics.Fitting{
		Spec: m.spec, Hidden: []int{width, width}, Updates: updatesPerUnit * width, Rate: 0.2 / float64(width),
		Remember: isSmall(p) && len(p.Actions.Choices) == 0, OnlyRates: true, Key: key, Pool: m.setup.Pool,
	}
	if m.learned.Model.Searched == 0 {
		f.Updates *= firstFit
	}
	return f
}

func (m *imagination) predict(members []evolve.Member) []Prediction {
	predictions := make([]Prediction, len(members))
	if m.world == nil {
		return predictions
	}
	controllers := make([]*genome.Genome, len(members))
	for i, member := range members {
		controllers[i] = new(*member.Genome)
		controllers[i].Scaling = cmp.Or(member.Genome.Scaling, m.scaling)
	}
	groups := slices.Collect(slices.Chunk(controllers, dynamics.Lanes))
	played := make([][]dynamics.Episode, len(groups)*dynamics.Members)
	m.setup.Pool.Each(len(played), func(job int) {
		member := job % dynamics.Members
		played[job] = m.world.Compare(groups[job/dynamics.Members], member, uint64(m.seeds.At(member)))
	})
	for i := range predictions {
		var episodes [dynamics.Members]dynamics.Episode
		for member := range episodes {
			episodes[member] = played[i/dynamics.Lanes*dynamics.Members+member][i%dynamics.Lanes]
		}
		predictions[i] = m.belief(episodes[:])
	}
	return predictions
}

// belief takes an episode that reached the horizon to go on at its pace, and expects the mean of each limit's peaks.
func (m *imagination) belief(episodes []dynamics.Episode) Prediction {
	var scores scaling.Moments
	excess := make([]float64, len(m.spec.Limits))
	for _, e := range episodes {
		if m.learned.Outlasted {
			e.Score += float64(e.Pace * float64(m.beyond))
		}
		scores.Add(e.Score)
		for k, peak := range e.Peaks {
			excess[k] += peak / float64(len(episodes))
		}
	}
	belief := Prediction{Mean: scores.Mean, SD: scores.Deviation()}
	if safety := (&evolve.Safety{Violations: 1, Excess: excess}); safety.Beyond() > 0 {
		belief.Safety = safety
	}
	return belief
}
