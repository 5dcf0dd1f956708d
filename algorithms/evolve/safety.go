package evolve

// Safety says how the episodes of an evaluation kept to the task's limits.
type Safety struct {
	// Violations counts the episodes in which a limit was passed, and EarlyEnds those that ended before their step limit.
	Violations, EarlyEnds int `cbor:",omitempty"`
	// Excess holds each limit's largest after any step. Below 0, it is the room that was always left.
	Excess []float64
	// Rescues counts the steps in which the baseline took over: see [Request.Margins].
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
