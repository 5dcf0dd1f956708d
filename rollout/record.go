package rollout

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
)

// recordState adds what a lane's controller sees next to its transitions.
func (s *stepper) recordState(lane int) {
	t := s.seats[lane].sums.Transitions
	t.Observations = appendColumn(t.Observations, s.frame.Observation, s.lanes(), lane)
	t.Legal = appendColumn(t.Legal, s.frame.Legal, s.lanes(), lane)
}

// recordStep adds the step just taken, and reports whether its lesson is in range.
func (s *stepper) recordStep(lane int, outputs []float64) bool {
	t, reward := s.seats[lane].sums.Transitions, lesson(s.frame, lane)
	if s.frame.Boundary != nil && s.frame.Boundary[lane] {
		t.Boundaries = append(t.Boundaries, t.Steps())
	}
	t.Outputs = appendColumn(t.Outputs, outputs, s.lanes(), lane)
	for k := range s.spec.Limits {
		t.Excess = append(t.Excess, s.excess(k, lane))
	}
	t.Rewards, t.Terminated = append(t.Rewards, reward), s.frame.Terminated[lane]
	s.recordState(lane)
	return network.InRange(reward)
}

// failure returns what a job wants to know of an episode whose last step failed.
func (j job) failure(t *evolve.Transitions) *evolve.Transitions {
	if !j.RecordFailure || t == nil || t.Steps() == 0 {
		return nil
	}
	last, inputs := t.Steps()-1, len(t.Observations)/(t.Steps()+1)
	copy(t.Observations[(last+1)*inputs:], t.Observations[last*inputs:])
	t.Rewards[last], t.Terminated, t.Failed = 0, false, true
	return t
}

// recordCrash ends the episodes of the lanes that were taking a step.
func (s *stepper) recordCrash(outputs []float64) {
	for lane := range s.seats {
		if seat := &s.seats[lane]; seat.Request != nil && seat.Record {
			s.recordStep(lane, outputs)
			seat.crashed = seat.failure(seat.sums.Transitions)
		}
	}
}
