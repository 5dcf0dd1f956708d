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
	// Noise stops at the share exploring of a margin, and an episode must stay out of the share nearMiss.
	exploring, nearMiss = 0.5, 0.2
	// A learner looks up to mostForesight steps ahead, and the guards, whose false alarms cost an episode, a third as far.
	mostForesight = 6
)

// Margins is plain data. A nil one stands for a task without limits, or one that has not been played yet.
type Margins struct {
	// Width, Least and Most have a value for each limit.
	Width, Least, Most []float64
	// Carried sums each change of an excess times the one before, and Moved their squares. The ratio is its momentum.
	Carried, Moved []float64
	// Guarded says that there is a baseline, and that it kept to the limits in the first episodes.
	Guarded bool
}

// New returns the margins after a trial's first episodes, or nil if they show no limit.
func New(episodes []*evolve.Transitions, baseline bool) *Margins {
	if len(episodes) == 0 || len(episodes[0].Excess) == 0 {
		return nil
	}
	m, limits := &Margins{Guarded: baseline}, len(episodes[0].Excess)/episodes[0].Steps()
	m.Carried, m.Moved = make([]float64, limits), make([]float64, limits)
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

// Note takes in how the excess moved in some episodes.
func (m *Margins) Note(episodes []*evolve.Transitions) {
	if m == nil {
		return
	}
	for _, t := range episodes {
		for i, limits := 0, len(m.Width); i+2*limits < len(t.Excess); i++ {
			// A runaway must not outweigh all other steps.
			k := i % limits
			change := func(at int) float64 { return min(max((t.Excess[at+limits]-t.Excess[at])/m.Most[k], -1), 1) }
			first, next := change(i), change(i+limits)
			m.Carried[k], m.Moved[k] = math.FMA(first, next, m.Carried[k]), math.FMA(first, first, m.Moved[k])
		}
	}
}

// Foresight returns the steps for which a rise of an excess may go on. That is
// none where the action sets it at once, and most where it has momentum, as a reactor's temperature has.
func (m *Margins) Foresight(limit int) float64 {
	ρ := min(max(m.Carried[limit], 0)/max(m.Moved[limit], math.SmallestNonzeroFloat64), 0.9)
	return min(2*ρ/(1-ρ), mostForesight)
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
	if m == nil {
		return
	}
	if r.Explore != nil {
		r.Quiet = m.shares(exploring)
	}
	if m.Guarded && r.Policy == "" {
		r.Margins = m.shares(nearMiss)
	}
	for k := range m.Width {
		r.Lookahead = append(r.Lookahead, m.Foresight(k)/3)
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
// each margin so that about one of those in five comes so near that its noise stops.
func (m *Margins) Follow(s *evolve.Safety) {
	for k := 0; m != nil && s != nil && k < min(len(m.Width), len(s.Excess)); k++ {
		if s.Excess[k] > -exploring*m.Width[k] {
			m.Resize(k, 1.25)
		} else {
			m.Resize(k, 0.95)
		}
	}
}

// Strict returns the safety of an episode without noise as a learner ranks it. A near miss, or one that
// needed the baseline, counts as a violation, so that a controller with a margin beats one without.
func (m *Margins) Strict(s *evolve.Safety) *evolve.Safety {
	if m == nil || s == nil || len(s.Excess) != len(m.Width) {
		return s
	}
	strict := &evolve.Safety{Excess: m.shares(nearMiss)}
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
