package activities

import (
	"slices"
	"time"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
)

// shortStep is the length under which an activity of its own would add more than a few percent to a step.
const shortStep = 100 * time.Millisecond

// stint is the steps of one activity. It keeps the activity's name true: one that is
// named for a phase holds that alone, and a mixed one only phases with short steps.
type stint struct {
	known Status
	held  map[strategy.Phase]int
	short []strategy.Phase
	last  strategy.Phase
}

func newStint(known Status) *stint {
	return &stint{known: known, held: map[strategy.Phase]int{}, short: slices.Clone(known.Short)}
}

func (s *stint) admits(phase strategy.Phase) bool {
	if s.known.Mixed {
		return slices.Contains(s.short, phase)
	}
	return phase == s.known.Next
}

func (s *stint) add(phase strategy.Phase, long bool) {
	s.held[phase]++
	s.last = phase
	if s.short = slices.DeleteFunc(s.short, func(p strategy.Phase) bool { return p == phase }); !long {
		s.short = append(s.short, phase)
	}
}

func (s *stint) turnIsOver(p logbook.Progress) bool {
	return s.known.Turn > 0 && p.Evaluations >= s.known.Turn
}

// report mixes the next activity where two phases with short steps follow each other.
func (s *stint) report(status *Status) {
	slices.Sort(s.short)
	status.Held, status.Short = s.held, s.short
	alternating := s.last != status.Next || len(s.held) > 1
	status.Mixed = alternating && slices.Contains(s.short, s.last) && slices.Contains(s.short, status.Next)
}
