// Package cmaes searches the weights of a fixed network with the covariance matrix
// adaptation evolution strategy, after Hansen, "The CMA Evolution Strategy: A Tutorial".
//
// It departs from that in two ways. A Cholesky factor stands in for the root of the
// covariance, and all samples of a generation play the same seeds. Each restart doubles
// the population. The package uses only what any module can import.
package cmaes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/exact"
)

// Settings holds what only cma-es has.
type Settings struct {
	Hidden   int     `json:"hidden" help:"nodes in the one hidden layer; 0 links the inputs to the outputs"`
	Sigma    float64 `json:"sigma" help:"first standard deviation of the weights"`
	Restarts int     `json:"restarts" help:"most times that a search which has stalled starts again with twice the population"`
}

const (
	defaultHidden = 8
	// mostValues bounds the weights of all samples of a generation to about a gigabyte.
	mostValues = 30_000_000
)

// Algorithm is cma-es.
var Algorithm = strategy.Algorithm{
	Name: "cma-es", Summary: "CMA-ES on the weights of a fixed network, with restarts", Version: 1,
	Part: strategy.Part[strategy.Strategy]{Defaults: defaults, New: begin},
}

func defaults(p evolve.Problem, s *strategy.Settings) {
	weights := float64(1 + defaultHidden*(p.Inputs+p.Outputs))
	// Twice Hansen's population, since fitness is noisy, in whole vectors of episodes.
	s.Population = (2*(4+int(3*exact.Log(weights))) + 7) / 8 * 8
	// Small networks get stuck unless their first steps are bold.
	s.Sections["cma"] = Settings{Hidden: defaultHidden, Sigma: min(max(math.Round(1200/weights)/10, 0.5), 4), Restarts: 6}
}

type search struct {
	Settings
	setup strategy.Setup
	state state
	// shape and samples follow from the settings and the state.
	shape   *genome.Shape
	samples []sample
	members []evolve.Member
}

type state struct {
	distribution
	Restarted int
	// Trend is a running mean of the generations' median fitness, Peak its highest, and Stale the generations since.
	Trend, Peak float64
	Stale       int
	// Parent is the best evaluation of the last generation.
	Parent int
}

func begin(setup strategy.Setup) (strategy.Strategy, error) {
	s, p := &search{Settings: strategy.Section[Settings](setup.Settings, "cma"), setup: setup}, setup.Problem
	err := cmp.Or(
		evolve.Within("population", setup.Population, 2, strategy.MaxPopulation),
		evolve.Within("cma.hidden", s.Hidden, 0, 10_000),
		evolve.Within("cma.sigma", s.Sigma, 1e-9, 1e3),
		evolve.Within("cma.restarts", s.Restarts, 0, 16),
	)
	values := max(s.Hidden*(p.Inputs+p.Outputs), p.Weights())
	if start := setup.Start; start != nil {
		values, err = len(start.Values), cmp.Or(err, setup.CheckStart(start.Shape.Wiring, max(p.Outputs, start.Shape.Outputs)))
	}
	if float64(values)*float64(setup.Population) > mostValues {
		err = cmp.Or(err, evolve.Refuse("population", "%d networks of %d weights have more than %d", setup.Population, values, mostValues))
	}
	return s, err
}

func (s *search) Phase() strategy.Phase { return strategy.Evolution }

func (s *search) State() any { return &s.state }

// origin returns the first mean: the start network, or all weights at 0.
func (s *search) origin() []float64 {
	if start := s.setup.Start; start != nil {
		return slices.Clone(start.Values)
	}
	return make([]float64, len(s.shape.Nodes)+len(s.shape.Links))
}

func (s *search) network(x []float64) *genome.Genome {
	var g genome.Genome
	if s.setup.Start == nil {
		g = *tanhNetwork(s.shape, x)
	} else {
		g = *s.setup.Start
		g.Values = slices.Clone(x)
	}
	g.Step = s.state.Sigma
	return &g
}

func (s *search) Ask(at strategy.Position) []evolve.Request {
	s.shape = layered(s.setup.Problem.Inputs, s.Hidden, s.setup.Problem.Outputs)
	if len(s.state.Mean) == 0 {
		s.state.distribution = newDistribution(s.origin(), s.Sigma, s.setup.Population)
	}
	key, λ := s.setup.Key.For("samples").At(at.Rows), s.state.Lambda
	s.samples, s.members = make([]sample, λ), make([]evolve.Member, λ)
	requests := make([]evolve.Request, λ)
	s.setup.Pool.Each(λ, func(i int) {
		spread := 1.0
		if i == 0 && at.Rows == 0 && s.setup.Start != nil {
			spread = 0 // The start itself is evaluated once.
		}
		s.samples[i] = s.state.draw(key.At(i).Stream(), spread)
		s.members[i] = evolve.Member{Genome: s.network(s.samples[i].x), Parents: [2]int{s.state.Parent}}
		requests[i] = evolve.Request{Genome: s.members[i].Genome, Seed: uint64(key.For("episodes")), Episodes: s.setup.Episodes}
	})
	return requests
}

func (s *search) Tell(_ context.Context, told strategy.Told) (strategy.Outcome, error) {
	scored := told.Score(s.members)
	outcome, members := told.Generation(scored), evolve.Ranked(scored)
	ranked := make([]sample, len(members))
	for i, member := range members {
		ranked[i] = s.samples[member.Number-told.Evaluations-1]
	}
	s.state.Parent = members[0].Number
	sound := true
	// Equal scores give no direction.
	if members[0].Compare(members[len(members)-1]) != 0 {
		sound = s.state.update(ranked)
	}
	median := members[len(members)/2]
	if median.Fitness != evolve.FailedFitness {
		outcome.Candidate = &evolve.Member{Genome: s.network(s.state.Mean), Fitness: median.Fitness, Safety: median.Safety}
	}
	stalled := s.stalls(evolve.Penalised(members)[len(members)/2].Fitness)
	// Without restarts left, a search that has only stalled goes on.
	if width := s.state.widest() / s.Sigma; !sound || !(width > 1e-12 && width < 1e4) || (stalled || width < 1e-4) && s.state.Restarted < s.Restarts {
		s.restart()
	}
	return outcome, nil
}

// stalls follows the median fitness, and says whether it has stopped rising.
func (s *search) stalls(median float64) bool {
	st := &s.state
	if st.Stale++; median != evolve.FailedFitness {
		if st.Peak == 0 && st.Trend == 0 {
			st.Trend, st.Peak = median, median
		}
		if st.Trend += (median - st.Trend) / 20; st.Trend > st.Peak {
			st.Peak, st.Stale = st.Trend, 0
		}
	}
	return st.Stale > 120+30*len(st.Mean)/st.Lambda
}

func (s *search) restart() {
	λ, restarted := s.state.Lambda, s.state.Restarted
	if restarted < s.Restarts && 2*λ*len(s.state.Mean) <= mostValues {
		λ *= 2
	}
	s.state = state{distribution: newDistribution(s.origin(), s.Sigma, λ), Restarted: restarted + 1}
}

// Promote forgets the old stage's fitness.
func (s *search) Promote() { s.state.Trend, s.state.Peak, s.state.Stale = 0, 0, 0 }
