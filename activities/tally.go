package activities

import (
	"slices"
	"time"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
)

// shortStep is the length under which an activity of its own would add more than a few percent to a step.
const shortStep = 100 * time.Millisecond

// tally counts the steps of one activity. It keeps the activity's name true: one that is
// named for a phase holds that alone, and a mixed one only phases with short steps.
type tally struct {
	known Status
	held  map[strategy.Phase]int
	short []strategy.Phase
	last  strategy.Phase
}

func newTally(known Status) *tally {
	return &tally{known: known, held: map[strategy.Phase]int{}, short: slices.Clone(known.Short)}
}

func (t *tally) admits(phase strategy.Phase) bool {
	if t.known.Mixed {
		return slices.Contains(t.short, phase)
	}
	return phase == t.known.Next
}

func (t *tally) add(phase strategy.Phase, long bool) {
	t.held[phase]++
	t.last = phase
	if t.short = slices.DeleteFunc(t.short, func(p strategy.Phase) bool { return p == phase }); !long {
		t.short = append(t.short, phase)
	}
}

func (t *tally) turnIsOver(p logbook.Progress) bool {
	return t.known.Turn > 0 && p.Evaluations >= t.known.Turn
}

// report mixes the next activity where two phases with short steps follow each other.
func (t *tally) report(status *Status) {
	slices.Sort(t.short)
	status.Held, status.Short = t.held, t.short
	alternating := t.last != status.Next || len(t.held) > 1
	status.Mixed = alternating && slices.Contains(t.short, t.last) && slices.Contains(t.short, status.Next)
}
