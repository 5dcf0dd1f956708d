// Package acceptance tests a controller, as it is exported, beside the baseline at each point of
// a grid of the task's options. Where a measurement has a set point, it measures how that is followed.
package acceptance

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
)

// Test holds the outcomes at the first points of a grid.
type Test struct {
	Grid  experiment.Grid
	Gauge Gauge
	// Points lines up with the grid's.
	Points []Point
	// Worst holds each figure's worst episode of all, for the controller and then any baseline.
	Worst []map[Figure]Case
}

// Point holds the episodes at one point.
type Point struct {
	// Sides are the controller and then any baseline, on the same seeds.
	Sides []Side
	// Outcome says how the first ranks against the second. It is empty without one.
	Outcome heldout.Outcome
}

// Side is how one controller did at one point.
type Side struct {
	// Name is "controller" or "baseline".
	Name string
	heldout.Mean
	heldout.Conduct
	// BadInputs counts the episodes with an input that was far outside its range in training.
	BadInputs int
	// Figures lacks those that no episode had.
	Figures map[Figure]Summary
}

// Summary is a figure over the episodes that have it.
type Summary struct {
	Sum, Mean float64
	Worst     Case
}

// Case is the episode with a figure's worst value. For the score, that is the one which ranks last.
type Case struct {
	// Point indexes the grid.
	Point int
	Seed  uint64
	// Value is nil for an episode that failed.
	Value *float64
	// Traces has that seed's for each side, but only in [Test.Worst]. Each is nil if none was taken.
	Traces []*evolve.Trace

	episode int
	rank    evolve.Score
}

// Add measures the next point, given the results of the same requests for the controller and for any baseline.
func (t *Test) Add(problem evolve.Problem, requests []evolve.Request, results ...[]evolve.Result) error {
	var point Point
	for i, own := range results {
		side, err := t.measure(problem, requests, own)
		if err != nil {
			return err
		}
		side.Name = []string{"controller", "baseline"}[i]
		point.Sides = append(point.Sides, side)
		t.noteWorst(i, side, results)
	}
	if len(results) > 1 {
		contest := heldout.Test{Problem: problem, Own: results[0], Rivals: map[evolve.FixedPolicy][]evolve.Result{evolve.Baseline: results[1]}}
		point.Outcome = contest.Standing(heldout.Risk(1, 0)).Rival(evolve.Baseline).Outcome
	}
	t.Points = append(t.Points, point)
	return nil
}

func (t *Test) measure(problem evolve.Problem, requests []evolve.Request, results []evolve.Result) (Side, error) {
	side := Side{Mean: heldout.Test{Problem: problem, Own: results}.Standing(0).HeldOut, Conduct: heldout.ConductOf(problem, results), Figures: map[Figure]Summary{}}
	all := make([]Values, len(results))
	for i, result := range results {
		var err error
		if all[i], err = t.Gauge.Measure(result); err != nil {
			return side, err
		}
		side.BadInputs += min(1, result.BadInputs)
	}
	for _, figure := range t.Gauge.Figures() {
		var s Summary
		var cases []Case
		count := 0
		for i, values := range all {
			c := Case{Point: len(t.Points), Seed: requests[i].Seed, episode: i, rank: evolve.ScoreOf(results[i : i+1])}
			if x, ok := values[figure]; ok {
				c.Value, s.Sum, count = &x, s.Sum+x, count+1
			}
			if c.Value != nil || figure.Kind == Score {
				cases = append(cases, c)
			}
		}
		if cases != nil {
			s.Mean, s.Worst = s.Sum/float64(max(1, count)), slices.MaxFunc(cases, figure.worse)
			side.Figures[figure] = s
		}
	}
	return side, nil
}

// worse is positive if a is the worse case.
func (f Figure) worse(a, b Case) int {
	if f.Kind == Score {
		return b.rank.Compare(a.rank)
	}
	return cmp.Compare(*a.Value, *b.Value)
}

// noteWorst keeps only the traces that a report draws.
func (t *Test) noteWorst(index int, side Side, results [][]evolve.Result) {
	if index == len(t.Worst) {
		t.Worst = append(t.Worst, map[Figure]Case{})
	}
	for figure, summary := range side.Figures {
		c := summary.Worst
		if earlier, ok := t.Worst[index][figure]; ok && figure.worse(c, earlier) <= 0 {
			continue
		}
		for _, own := range results {
			c.Traces = append(c.Traces, own[c.episode].Trace)
		}
		t.Worst[index][figure] = c
	}
}
