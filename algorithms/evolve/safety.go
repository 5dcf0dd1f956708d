package evolve

import (
	"cmp"
	"math"
	"slices"
)

// Safety says how the episodes of an evaluation kept to the task's limits.
type Safety struct {
	// Violations counts the episodes in which a limit was passed, and EarlyEnds those that ended before their step limit.
	Violations, EarlyEnds int `cbor:",omitempty"`
	// Excess holds each limit's largest after any step. Below 0, it is the room that was always left.
	Excess []float64
	// Rescues counts the episodes in which the baseline took over: see [Request.Margins].
	Rescues int `cbor:",omitempty"`
}

// Beyond returns how far the limits were passed, all together. It is 0 if none was, and for nil.
func (s *Safety) Beyond() (sum float64) {
	if s == nil {
		return 0
	}
	for _, excess := range s.Excess {
		sum += max(excess, 0)
	}
	return sum
}

// Penalised returns the members with a fitness that ranks them as [Member.Compare] does, for
// an algorithm that does sums with it. Those that passed a limit are spread evenly below the
// others, over as wide a range as all had (after Deb, 2000). It does not change its argument.
func Penalised(members []Member) []Member {
	var violators []Member
	low, high := math.Inf(1), math.Inf(-1)
	for _, m := range members {
		if m.Fitness != FailedFitness {
			if low, high = min(low, m.Fitness), max(high, m.Fitness); m.Safety.Beyond() > 0 {
				violators = append(violators, m)
			}
		}
	}
	if violators == nil {
		return members
	}
	violators, members = Ranked(violators), slices.Clone(members)
	step := cmp.Or(high-low, max(math.Abs(low), 1)) / float64(len(violators))
	for i, m := range members {
		if m.Fitness != FailedFitness && m.Safety.Beyond() > 0 {
			rank, _ := slices.BinarySearchFunc(violators, m, func(other, m Member) int { return m.Compare(other) })
			members[i].Fitness = math.FMA(-step, float64(rank+1), low)
		}
	}
	return members
}
