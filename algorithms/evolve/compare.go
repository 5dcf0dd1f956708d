package evolve

import "cmp"

// Compare is the one ranking of controllers. It is positive if s is the better:
// the safer one wins, and then the one with the higher fitness.
func (s Score) Compare(other Score) int {
	return cmp.Or(s.CompareSafety(other), cmp.Compare(s.Fitness, other.Fitness))
}

// CompareSafety holds all that ranks before fitness: the smaller share of failures is the better, then
// the smaller share of violations, and then the one whose violations go less far.
func (s Score) CompareSafety(other Score) int {
	return cmp.Or(
		cmp.Compare(other.Failures*s.Count, s.Failures*other.Count),
		cmp.Compare(other.Violations*s.Count, s.Violations*other.Count),
		cmp.Compare(other.Beyond*float64(s.Count), s.Beyond*float64(other.Count)),
	)
}
