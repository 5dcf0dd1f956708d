package samodel

import (
	"github.com/evolane/evolane/algorithms/evolve"
)

// stagnation counts what has gone by since the incumbent last made progress.
type stagnation struct {
	// Record is its rating then, or nil before the first.
	Record        *float64
	Steps, Rounds int
	// Reset says that the controllers have begun anew since.
	Reset bool
}

// watchProgress sets the phase after an infill. When patience runs out there is a reset, and if it does again the fallback.
func (s *search) watchProgress(results []evolve.Result) {
	st, idle := &s.state, &s.state.Stagnation
	idle.Rounds++
	for _, result := range results {
		idle.Steps += result.Steps
	}
	if st.Incumbent != nil {
		if rating := s.rating(st.Incumbent); idle.Record == nil || rating-*idle.Record > s.span(st.Incumbent)/s.resolution {
			*idle = stagnation{Record: &rating}
		}
	}
	switch {
	case idle.Steps < s.settings.Patience || idle.Rounds < s.leastIdle:
		st.Phase = Surrogate
	case !idle.Reset:
		st.Phase, *idle = StagnationReset, stagnation{Record: idle.Record, Reset: true}
	default:
		s.fallBack()
	}
}

// fallBack hands the incumbent and all steps to sa-dneat, and lets go of the rest.
func (s *search) fallBack() {
	if s.state.Incumbent != nil {
		s.fallback.TakeOver(s.state.Incumbent.Genome)
	}
	s.state, s.fitted = state{Phase: Fallback}, nil
}
