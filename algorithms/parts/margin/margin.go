// Package margin keeps a learner away from a task's limits.
//
// Each limit has a margin m. A step whose excess is e has gone the share x = 1 + e/m of the way through
// it, and costs x², or 2x − 1 past the limit. A margin starts as wide as the room that the first episodes
// left, and follows what later ones show to be needed.
package margin

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/scaling"
)

const (
	// A margin stays within these shares of its first width, or of the usual distance from the limit if that is more.
	least, most = 0.01, 1.5
	// Noise stops at the share exploring of a margin, and an episode that comes within the share testing is a near miss.
	exploring, testing = 0.5, 0.2
)

// Margins is plain data. A nil one stands for a task without limits, or one that has not been played yet.
type Margins struct {
	// Width, Least and Most have a value for each limit.
	Width, Least, Most []float64
	// Guarded says that there is a baseline, and that it kept to the limits in the first episodes.
	Guarded bool
}

// New returns the margins after a trial's first episodes, or nil if they show no limit.
func New(episodes []*evolve.Transitions, baseline bool) *Margins {
	if len(episodes) == 0 || len(episodes[0].Excess) == 0 {
		return nil
	}
	m, limits := &Margins{Guarded: baseline}, len(episodes[0].Excess)/episodes[0].Steps()
	for k := range limits {
		var excess scaling.Moments
		peak := math.Inf(-1)
		for _, t := range episodes {
			for i := k; i < len(t.Excess); i += limits {
				excess.Add(t.Excess[i])
				peak = max(peak, t.Excess[i])
			}
		}
		width := cmp.Or(max(-peak, excess.Deviation()), math.Abs(peak), 1)
		m.Width, m.Least, m.Most = append(m.Width, width), append(m.Least, least*width), append(m.Most, most*max(width, -excess.Mean))
		m.Guarded = m.Guarded && peak <= 0
	}
	return m
}

// Widths returns a copy of each limit's margin.
func (m *Margins) Widths() []float64 {
	if m == nil {
		return nil
	}
	return slices.Clone(m.Width)
}

// Resize multiplies a margin by a factor, within its bounds.
func (m *Margins) Resize(limit int, factor float64) {
	m.Width[limit] = min(max(m.Width[limit]*factor, m.Least[limit]), m.Most[limit])
}

// Guard stops an episode's noise near a limit. Nearer still, a baseline that is safe takes over from a network.
func (m *Margins) Guard(r *evolve.Request) {
	if m != nil && r.Explore != nil {
		r.Quiet = m.shares(exploring)
	}
	if m != nil && m.Guarded && r.Policy == "" {
		r.Margins = m.shares(testing)
	}
}

func (m *Margins) shares(share float64) []float64 {
	shares := m.Widths()
	for k := range shares {
		shares[k] *= share
	}
	return shares
}

// Follow is for a learner that has only its noisy episodes to go by. It moves
// each margin so that about one of those in six comes so near that its noise stops.
func (m *Margins) Follow(s *evolve.Safety) {
	for k := 0; m != nil && s != nil && k < min(len(m.Width), len(s.Excess)); k++ {
		if s.Excess[k] > -exploring*m.Width[k] {
			m.Resize(k, 1.1)
		} else {
			m.Resize(k, 0.98)
		}
	}
}

// Strict returns the safety of an episode without noise as a learner ranks it. A near miss, or one that
// needed the baseline, counts as a violation, so that a controller with a margin beats one without.
func (m *Margins) Strict(s *evolve.Safety) *evolve.Safety {
	if m == nil || s == nil || len(s.Excess) != len(m.Width) {
		return s
	}
	strict := &evolve.Safety{Excess: m.shares(testing)}
	for k, excess := range s.Excess {
		strict.Excess[k] += excess
	}
	if strict.Beyond() > 0 || s.Rescues > 0 {
		strict.Violations = 1
	}
	return strict
}

// Cost returns that of a step's excess, and its derivative.
func Cost(excess, width float32) (cost, slope float32) {
	x := max(1+excess/width, 0)
	within := min(x, 1)
	return float32(within * (x + x - within)), 2 * within / width
}
