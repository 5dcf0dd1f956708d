package stats

import (
	"math"
	"slices"
	"sort"
)

// RankCorrelation returns Spearman's ρ. It is not defined if either side has one value only.
func RankCorrelation(x, y []float64) (ρ float64, defined bool) {
	a, b := centredRanks(x), centredRanks(y)
	var ab, aa, bb int
	for i := range a {
		ab, aa, bb = ab+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
	}
	if aa == 0 || bb == 0 {
		return 0, false
	}
	return float64(ab) / math.Sqrt(float64(aa)*float64(bb)), true
}

// centredRanks returns, for each value, how many are below it less how many are above.
func centredRanks(values []float64) []int {
	sorted := slices.Sorted(slices.Values(values))
	ranks := make([]int, len(values))
	for i, x := range values {
		above := len(sorted) - sort.Search(len(sorted), func(j int) bool { return sorted[j] > x })
		ranks[i] = sort.SearchFloat64s(sorted, x) - above
	}
	return ranks
}
