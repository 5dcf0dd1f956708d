package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/spelling"
)

const (
	// Level is the significance level of every test.
	Level = 0.05
	// MostPaired is the number of groups above which each is tested only against the baseline.
	MostPaired = 10
)

// Comparison holds the groups' scores on one measure, and the tests between them.
type Comparison struct {
	Measure
	// Samples leave out the groups with no score.
	Samples []Sample
	// H and P are Kruskal and Wallis's. They are set if there are Pairs.
	H, P  float64
	Pairs []Pair
}

// Sample is the scores of a group's finished trials.
type Sample struct {
	Group  *Group
	Scores []float64
	IQM    stats.Estimate
}

// Pair is a test between two groups. A has the better ranks.
type Pair struct {
	A, B Sample
	stats.RankTest
	// Corrected is P after Bonferroni's correction.
	Corrected float64
	// Differ says that both Kruskal-Wallis and the corrected test are below [Level].
	Differ bool
	// Beats is the chance that a trial of A is better than one of B.
	Beats stats.Estimate
}

// Baseline returns the group with a label, or else the first group.
func (t *Task) Baseline(label string) *Group {
	for _, is := range []func(*Group) bool{
		func(g *Group) bool { return g.Label == label },
		func(g *Group) bool { return slices.Contains(g.storedLabels, label) },
	} {
		if i := slices.IndexFunc(t.Groups, is); i >= 0 {
			return t.Groups[i]
		}
	}
	return t.Groups[0]
}

// CheckBaseline refuses a label that no group has.
func (s *Study) CheckBaseline(label string) error {
	var labels []string
	for _, task := range s.Tasks {
		for _, g := range task.Groups {
			if labels = append(labels, g.Label); slices.Contains(g.storedLabels, label) {
				return nil
			}
		}
	}
	if label == "" || slices.Contains(labels, label) {
		return nil
	}
	return fmt.Errorf("no variant has the label %.200q%s (the labels are %.200q)", label, spelling.Hint(label, labels), labels[:min(len(labels), 20)])
}

// Compare tests the groups on a measure.
func (t *Task) Compare(m Measure, baseline *Group) Comparison {
	c := Comparison{Measure: m}
	if m.Incomparable {
		return c
	}
	for _, g := range t.Groups {
		if scores := m.Scores(g.Finished); len(scores) > 0 {
			c.Samples = append(c.Samples, Sample{g, scores, stats.EstimateIQM(scores)})
		}
	}
	tested := c.Distinct()
	if len(tested) < 2 || m.Caveat != "" {
		return c
	}
	var all [][]float64
	for _, s := range tested {
		all = append(all, s.Scores)
	}
	c.H, c.P = stats.KruskalWallis(all)
	base := max(0, slices.IndexFunc(tested, func(s Sample) bool { return s.Group == cmp.Or(baseline.Twin, baseline) }))
	for i, a := range tested {
		for j, b := range tested[:i] {
			if len(tested) <= MostPaired || i == base || j == base {
				c.Pairs = append(c.Pairs, m.pair(a, b))
			}
		}
	}
	for i := range c.Pairs {
		pair := &c.Pairs[i]
		pair.Corrected = stats.Bonferroni(pair.P, len(c.Pairs))
		pair.Differ = c.P < Level && pair.Corrected < Level
	}
	return c
}

// Distinct returns the samples without those that repeat another's trials.
func (c Comparison) Distinct() []Sample {
	return slices.DeleteFunc(slices.Clone(c.Samples), func(s Sample) bool { return s.Group.Twin != nil })
}

// Ranked returns the distinct samples, the best interquartile mean first.
func (c Comparison) Ranked() []Sample {
	ranked := c.Distinct()
	slices.SortStableFunc(ranked, c.Order)
	return ranked
}

// Order puts the sample with the better interquartile mean first, or else that with fewer misses.
func (m Measure) Order(a, b Sample) int {
	return cmp.Or(cmp.Compare(m.sign()*b.IQM.Value, m.sign()*a.IQM.Value), cmp.Compare(len(Finite(b.Scores))*len(a.Scores), len(Finite(a.Scores))*len(b.Scores)))
}

// Finite leaves out the scores of the trials that missed a target.
func Finite(scores []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(scores), func(x float64) bool { return math.IsInf(x, 0) })
}

func (m Measure) sign() float64 {
	if m.Lower {
		return -1
	}
	return 1
}

func (m Measure) pair(a, b Sample) Pair {
	merit := func(s Sample) []float64 {
		merits := make([]float64, len(s.Scores))
		for i, score := range s.Scores {
			merits[i] = m.sign() * score
		}
		return merits
	}
	test, pairs := stats.MannWhitney(merit(a), merit(b)), float64(len(a.Scores)*len(b.Scores))
	if test.U < pairs/2 {
		a, b, test.U = b, a, pairs-test.U
	}
	return Pair{A: a, B: b, RankTest: test, Beats: stats.EstimateBeats(merit(a), merit(b))}
}
