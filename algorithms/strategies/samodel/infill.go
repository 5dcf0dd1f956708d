package samodel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/algorithms/strategy"
)

// candidate is a controller with what is known of it.
type candidate struct {
	Genome *genome.Genome
	// Margin is how far behind it may be and still win, for being simpler.
	Margin float64
	// Imagined follows its scores on the model as that now is.
	Imagined scaling.Moments
	// True is that of its true episode without noise, once it has been Played.
	True   float64
	Played bool
	// Peaks has one for each of the task's limits if the model rates it, and Safety is that of its true episode.
	Peaks  []peaks        `cbor:",omitempty"`
	Safety *evolve.Safety `cbor:",omitempty"`
}

// rate plays a candidate on each member of the model.
func (s *search) rate(c *candidate) {
	if !s.modelChooses {
		return
	}
	var scores [dynamics.Members][]float64
	var highest [dynamics.Members][][]float64
	s.setup.Pool.Each(len(scores), func(member int) {
		scores[member], highest[member] = s.fitted.Rate(c.Genome, member), s.fitted.Peaks(c.Genome, member)
	})
	c.Imagined, c.Peaks = scaling.Moments{}, nil
	for k := range highest[0] {
		var all []float64
		for _, some := range highest {
			all = append(all, some[k]...)
		}
		c.Peaks = append(c.Peaks, peaksOf(all))
	}
	for _, some := range scores {
		for _, score := range some {
			if !network.InRange(score) {
				score = -network.Limit
			}
			c.Imagined.Add(score)
		}
	}
}

// luck returns the variance of a candidate's true score, if the model is right.
func (c *candidate) luck() float64 {
	return c.Imagined.Squares / max(c.Imagined.Count, 1)
}

// misjudged returns the square of the model's error on a candidate, less what some deviations of luck explain.
func (c *candidate) misjudged(deviations float64) float64 {
	miss := c.True - c.Imagined.Mean
	return max(float64(miss*miss)-float64(deviations*deviations*c.luck()), 0)
}

// distrust returns the weight of a candidate's true score against the model's. That has far less noise, so
// the weight is 0 until the model is shown to be wrong.
func (s *search) distrust(c *candidate) float64 {
	switch recent := s.state.Misjudged; {
	case !c.Played:
		return 0
	case !s.modelChooses:
		return 1
	default:
		slices.Sort(recent[:])
		bias := max(c.misjudged(s.rareLuck), recent[1])
		return bias / max(bias+c.luck(), math.SmallestNonzeroFloat64)
	}
}

func (s *search) rating(c *candidate) float64 {
	return math.FMA(s.distrust(c), c.True-c.Imagined.Mean, c.Imagined.Mean)
}

// span returns how far a candidate is from the warm-up.
func (s *search) span(c *candidate) float64 { return math.Abs(s.rating(c) - s.state.WarmUp.Mean) }

// better returns the second of two candidates if it is the safer, or as safe and beats the first with a lead. Either may be nil.
func (s *search) better(first, second *candidate, lead float64) *candidate {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	if safer := s.safety(second).CompareSafety(s.safety(first)); safer > 0 || safer == 0 && s.rating(second)+second.Margin+lead > s.rating(first)+first.Margin {
		return second
	}
	return first
}

// infillWidth returns the number of episodes of a length between two fits.
func (s *search) infillWidth(at strategy.Position, length int) int {
	width := max(s.learner.Parallel, s.leastInfill)
	if at.Evaluations >= s.singleEpisodes {
		width = max(width, min(at.Steps/s.growth/length, at.Evaluations/4))
	}
	return width
}

// askInfill plays the challenger once as it is, and in any further episodes with noise.
func (s *search) askInfill(at strategy.Position) []evolve.Request {
	g, requests := s.state.Challenger.Genome, make([]evolve.Request, s.infillWidth(at, s.state.Length))
	for i := range requests {
		if requests[i].Genome = g; i > 0 && g.Shape.Wiring == genome.Rectified {
			requests[i].Explore = new(s.aroundChallenger)
		}
	}
	return requests
}

func (s *search) tellInfill(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	st, challenger, result := &s.state, s.state.Challenger, told.Results[0]
	plots, imagined := s.plots(result.Transitions), challenger.Imagined
	s.noteSurprise(challenger.Peaks, result.Safety)
	outcome := strategy.Outcome{Population: s.store(told)}
	if err := s.fit(ctx, told.Evaluations); err != nil {
		return outcome, err
	}
	if st.Incumbent != nil {
		s.rate(st.Incumbent)
	}
	if st.Challenger = nil; !evolve.Failed(result) {
		challenger.True, challenger.Played, challenger.Safety = result.Fitness, true, result.Safety
		s.rate(challenger)
		st.Misjudged = [3]float64{st.Misjudged[1], st.Misjudged[2], challenger.misjudged(s.usualLuck)}
		distrust := s.distrust(challenger)
		if st.Incumbent = s.better(st.Incumbent, challenger, float64(distrust*s.newerMargin*s.span(challenger))); st.Incumbent == challenger {
			outcome.Champion = &strategy.Claim{Exam: 1}
		}
		if outcome.Newest = st.Incumbent.Genome; distrust > 0.5 && s.safe(challenger) {
			outcome.Newest = challenger.Genome // One episode may have been unlucky.
		}
		s.followMargins(challenger)
	}
	outcome.Report = s.report(plots, imagined)
	s.watchProgress(told.Results)
	return outcome, nil
}
