// Package relay evolves one parent network from few episodes. Its children take
// turns within an episode, a leg each, and a surrogate estimates what the state
// that a child leaves behind is worth. The parent moves toward the children that
// did well, and gains a hidden node when it has stopped improving.
package relay

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/exact/rng"
)

// Search asks for a generation's evaluations, and is told their results.
type Search struct {
	Settings
	Problem evolve.Problem
	// Population is about the number of children in a generation.
	Population int
	// Episodes is the number in an evaluation. Children share one only if it is 1.
	Episodes int
	State    State
}

// State is all that a search remembers.
type State struct {
	Parent *genome.Genome
	Seen   scaling.Sums
	Model  model
	// Width is the number of evaluations in the next generation, and Team the children bred for each.
	Width, Team int
}

const (
	// Evaluations come in fours, which fills vector lanes.
	group = 4
	// narrowest is the least number of evaluations in a generation.
	narrowest = 2 * group
	// largestTeam bounds the children of one episode, whose last plays on to its end.
	largestTeam = 64
	// slope is that of an action from −1 to 1, at its middle, against the sum in its node.
	slope = 4.62974 / 2
)

// Begin sets the first parent: start, or if that is nil a network with all weights at 0.
func (s *Search) Begin(start *genome.Genome) {
	shape := genome.Dense(genome.Operons, s.Problem.Inputs, s.Problem.Outputs)
	parent := genome.Genome{Shape: shape, Values: make([]float64, len(shape.Nodes)+len(shape.Links))}
	if start != nil {
		parent = *start
	}
	parent.Step = s.Noise / slope / math.Sqrt(float64(s.Problem.Inputs+1))
	s.State = State{Parent: &parent, Width: narrowest, Team: 1}
	if s.relays() {
		s.State.Team = 8
	}
}

// relays says whether children share episodes. A violation could not be laid at one child's door.
func (s *Search) relays() bool {
	return s.Leg > 0 && s.Problem.StepRewards && s.Episodes == 1 && len(s.Problem.Limits) == 0
}

// Ask returns a generation's requests, which depend only on the state and the key.
func (s *Search) Ask(key rng.Key) []evolve.Request {
	requests := make([]evolve.Request, s.State.Width)
	for i := range requests {
		draw := key.At(i)
		random, team := draw.For("mutation").Stream(), make([]*genome.Genome, s.State.Team)
		for leg := range team {
			team[leg] = s.child(&random)
		}
		requests[i] = evolve.Request{Genome: team[0], Seed: uint64(draw), Episodes: s.Episodes, Observe: s.Problem.StepRewards}
		if s.relays() {
			requests[i].Relay = &evolve.Relay{Leg: s.Leg, Next: team[1:]}
		} else {
			// No surrogate allows for an easy start here, so all children get the same.
			requests[i].Seed = uint64(key.For("shared"))
		}
	}
	return requests
}

func (s *Search) child(random *rng.Stream) *genome.Genome {
	child := *s.State.Parent
	child.Values = make([]float64, len(child.Values))
	for i, x := range s.State.Parent.Values {
		child.Values[i] = math.FMA(child.Step, random.Normal(), x)
	}
	return &child
}

// Tell moves the parent. The results line up with what [Search.Ask] returned, and
// Failed marks all that failed. It returns the rank correlation of the surrogate's
// forecasts with what followed, or nil if there is none.
func (s *Search) Tell(requests []evolve.Request, results []evolve.Result) (correlation *float64) {
	runs, legs, longest := make([]run, len(results)), 0, 0
	results = penalised(results)
	for i := range results {
		if !s.fits(results[i].Observed) {
			results[i].Observed = nil
		}
		runs[i] = runOf(results[i])
		legs, longest = legs+len(runs[i].Rewards), max(longest, len(runs[i].Rewards))
	}
	// Mutations of raw observations may be of any size, so the first generation only measures them.
	observed := slices.ContainsFunc(results, func(r evolve.Result) bool { return r.Observed != nil })
	if !s.Scale || !observed || s.State.Parent.Scaling != nil {
		var scores [][]float64
		scores, correlation = s.score(runs)
		s.recombine(requests, scores)
	}
	if s.Scale {
		s.rescale(results)
	}
	// The next generation has about as many legs as the population has children.
	wanted := s.Population * len(runs) / max(legs, len(runs))
	s.State.Width = max(narrowest, (wanted+group/2)/group*group)
	if s.relays() {
		s.State.Team = min(largestTeam, max(s.State.Team, 2*longest))
	}
	return correlation
}

// penalised returns a copy of some results whose fitness puts violations last.
func penalised(results []evolve.Result) []evolve.Result {
	members := make([]evolve.Member, len(results))
	for i, result := range results {
		if members[i] = (evolve.Member{Fitness: result.Fitness, Safety: result.Safety}); result.Failed {
			members[i].Fitness = evolve.FailedFitness
		}
	}
	results = slices.Clone(results)
	for i, member := range evolve.Penalised(members) {
		results[i].Fitness = member.Fitness
	}
	return results
}

// fits guards against a damaged log, and a caller whose task shows no steps after all.
func (s *Search) fits(o *evolve.Observed) bool {
	inputs := s.Problem.Inputs
	return o != nil && len(o.Sum) == inputs && len(o.Squares) == inputs &&
		len(o.Rewards) <= min(len(o.States), s.State.Team) &&
		!slices.ContainsFunc(o.States, func(state []float32) bool { return len(state) != inputs })
}

// Forget drops what the surrogate knows, which a new stage of a curriculum makes meaningless.
func (s *Search) Forget() { s.State.Model = model{} }
