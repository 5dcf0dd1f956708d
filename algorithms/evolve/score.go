package evolve

import (
	"math"

	"github.com/evolane/evolane/algorithms/genome"
)

// Failed says whether a result counts as a failure. That also covers a fitness
// that is not a number, or too large to do sums with.
func Failed(result Result) bool {
	return result.Failed || !(math.Abs(result.Fitness) < -FailedFitness)
}

// Score sums up the results of one controller. Its means leave failures out, and are 0 if all failed.
type Score struct {
	Fitness, Rate   float64
	Count, Failures int
	// Violations counts the episodes that passed a limit, and Beyond sums how far: see [Safety.Beyond].
	Violations int     `cbor:",omitempty"`
	Beyond     float64 `cbor:",omitempty"`
}

// ScoreOf returns the score of some results.
func ScoreOf(results []Result) Score {
	s := Score{Count: len(results)}
	for _, result := range results {
		if safety := result.Safety; safety != nil {
			s.Violations, s.Beyond = s.Violations+safety.Violations, s.Beyond+safety.Beyond()
		}
		if Failed(result) {
			s.Failures++
		} else {
			s.Fitness += result.Fitness
			s.Rate += result.Rate
		}
	}
	succeeded := float64(max(1, s.Count-s.Failures))
	s.Fitness, s.Rate = s.Fitness/succeeded, s.Rate/succeeded
	return s
}

// Learned returns a genome as its evaluation left it.
func Learned(g *genome.Genome, result Result) *genome.Genome {
	if len(result.Learned) == 0 || Failed(result) {
		return g
	}
	learned := *g
	learned.Values = result.Learned
	return &learned
}
