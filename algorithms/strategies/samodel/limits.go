package samodel

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
)

// peaks says how near one limit a candidate comes in its strained episodes.
type peaks struct {
	// High is the largest excess that an eighth of them pass. Rare is how far the
	// tail goes on beyond that, which is to about three deviations if they are normal.
	High, Rare float64
}

// peaksOf reads only the upper third, since episodes with a low set point say nothing of those with
// a high one. It reads ranks, since a few that run away do so more often in a model than in the plant.
func peaksOf(all []float64) peaks {
	slices.SortFunc(all, func(a, b float64) int { return cmp.Compare(b, a) })
	high := all[len(all)/8]
	return peaks{high, float64(2.5 * (high - all[len(all)/3]))}
}

// bound returns the excess that a candidate should pass only very rarely. It allows
// for the most by which true episodes have lately come nearer than the model expected, and some slack.
func (s *search) bound(c *candidate, limit int) float64 {
	bound := s.fallback.Margins().Least[limit]
	if c.Safety != nil {
		bound = max(bound, c.Safety.Excess[limit]-c.Peaks[limit].High)
	}
	for _, surprises := range s.state.Surprises {
		bound = max(bound, surprises[limit])
	}
	return bound + float64(s.slack*s.fallback.Margins().Width[limit]) + c.Peaks[limit].High + c.Peaks[limit].Rare
}

// safety returns what ranks before a candidate's rating: whether its true episode
// came too near a limit, and then by how much others might pass one.
func (s *search) safety(c *candidate) evolve.Score {
	score := evolve.Member{Safety: s.fallback.Margins().Strict(c.Safety)}.Score()
	for k := range c.Peaks {
		// A bound is rough, so only whole margins count. A controller in place has the benefit of the doubt.
		beyond := s.bound(c, k) / s.fallback.Margins().Width[k]
		if c == s.state.Incumbent {
			beyond -= s.doubt
		}
		score.Beyond += math.Ceil(max(beyond, 0))
	}
	return score
}

// safe says that nothing speaks against a candidate. Without limits, nothing does.
func (s *search) safe(c *candidate) bool {
	score := s.safety(c)
	return score.Violations == 0 && score.Beyond == 0
}

// noteSurprise holds a challenger's true episode against what was imagined before it.
func (s *search) noteSurprise(imagined []peaks, truth *evolve.Safety) {
	if imagined == nil || truth == nil {
		return
	}
	surprises := make([]float64, len(imagined))
	for k := range surprises {
		surprises[k] = truth.Excess[k] - imagined[k].High
	}
	all := append(s.state.Surprises, surprises)
	s.state.Surprises = all[max(0, len(all)-s.surprises):]
}

// followMargins moves each margin so that the next challenger's bound is just inside its limit. One narrows
// slowly, so that each controller goes only a little nearer than the model has been shown.
func (s *search) followMargins(c *candidate) {
	m := s.fallback.Margins()
	if c.Peaks == nil {
		m.Follow(c.Safety)
	}
	for k, p := range c.Peaks {
		least := s.narrowest
		if p.High < -m.Width[k] {
			least = 1 // The margin is not what holds it back. A narrower one has a steeper cost, and would drive it further off.
		}
		m.Resize(k, min(max(1+s.bound(c, k)/m.Width[k]/2, least), s.widest))
	}
}
