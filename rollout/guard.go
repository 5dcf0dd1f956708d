package rollout

import (
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
)

// inputGuard gives a network each input's last good value, as the exports do.
type inputGuard struct {
	accepted *envs.Ranges
	scaling  *genome.Scaling
	readings []float64
}

func newInputGuard(accepted *envs.Ranges, g *genome.Genome) *inputGuard {
	guard := &inputGuard{accepted, g.Scaling, make([]float64, g.Shape.Inputs)}
	guard.reset()
	return guard
}

// reset makes each reading the one that is 0 after scaling.
func (g *inputGuard) reset() {
	if clear(g.readings); g.scaling != nil {
		copy(g.readings, g.scaling.Shift)
	}
}

// read takes the good values of an observation into the readings, and counts the others.
func (g *inputGuard) read(observation []float64) (bad int) {
	for i, x := range observation[:min(len(g.readings), len(observation))] {
		if g.accepted.Holds(i, x) {
			g.readings[i] = x
		} else {
			bad++
		}
	}
	return bad
}

// readings returns what the networks read of the frame's observations, and notes their ranges where that is wanted.
func (s *stepper) readings() []float64 {
	readings, copied := s.frame.Observation, false
	for _, lane := range s.attended {
		seat := &s.seats[lane]
		if seat.Watch {
			seat.sums.Seen.Include(s.observe(lane))
		}
		if seat.guard == nil {
			continue
		}
		if !copied {
			s.guarded = append(s.guarded[:0], readings...)
			readings, copied = s.guarded, true
		}
		seat.sums.BadInputs += seat.guard.read(s.observe(lane))
		for i, x := range seat.guard.readings {
			readings[i*s.lanes()+lane] = x
		}
	}
	return readings
}
