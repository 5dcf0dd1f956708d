// Package logbook holds what a trial records: its steps, its curve, its champions, its final and its digest.
package logbook

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
)

// The phases that are the trial's own.
const (
	// Measurement finds the scale of the observations.
	Measurement strategy.Phase = "measurement"
	// CurriculumTest decides whether the task moves to its next stage.
	CurriculumTest strategy.Phase = "curriculum-test"
)

// Step is what one step adds to the trial's record.
type Step struct {
	Phase strategy.Phase
	// Evaluations lines up with the step's requests.
	Evaluations []Evaluation
	// Row is set when the step ended a generation or round. A trial may stop only there.
	Row *Row
	// Champion is set when the step found a new one.
	Champion *Champion
}

// Evaluation is the log's entry for one request. Its result goes beside it.
type Evaluation struct {
	// Number counts from 1. A curriculum's test has 0, and its parent is the tested genome.
	Number  int
	Genome  [sha256.Size]byte
	Seed    uint64
	Parents [2]int
	// Predicted is the fitness that a surrogate expected, or 0.
	Predicted float64
}

// Tally counts the episodes that passed a limit, and those that ended early. It stays 0 if the task has no limits.
type Tally struct {
	Violations int `json:"violations,omitempty"`
	EarlyEnds  int `json:"early_ends,omitempty"`
}

// Count adds an evaluation's episodes, given its safety or nil.
func (t *Tally) Count(s *evolve.Safety) {
	if s != nil {
		t.Violations, t.EarlyEnds = t.Violations+s.Violations, t.EarlyEnds+s.EarlyEnds
	}
}

// Progress is where a trial stands.
type Progress struct {
	Evaluations int `json:"evaluations"`
	// Steps counts task steps in true evaluations.
	Steps int `json:"steps"`
	// Failures counts the evaluations that failed.
	Failures int `json:"failures"`
	Tally
	// Champion is the champion's evaluation. While it is 0, Best has no meaning.
	Champion int `json:"champion"`
	// Best is y_max, the champion's fitness.
	Best float64 `json:"best"`
	// Unsafe says that the champion passed a limit in earning that.
	Unsafe bool `json:"unsafe,omitempty"`
	// Nodes and Links are the champion's size.
	Nodes int `json:"nodes"`
	Links int `json:"links"`
	// Stage indexes the task's curriculum.
	Stage int `json:"stage"`
	// Digest is the head of the hash chain over all true evaluations, in hex.
	Digest string `json:"digest"`
}

// BestScore returns the champion's fitness in the form that ranks.
func (p Progress) BestScore() evolve.Score {
	score := evolve.Score{Count: 1, Fitness: p.Best}
	if p.Unsafe {
		score.Violations = 1
	}
	return score
}

// Row is a point of a trial's curve.
type Row struct {
	Progress
	Phase strategy.Phase `json:"phase"`
	// The means are over the population. MeanFitness leaves out failures.
	MeanFitness float64 `json:"mean_fitness"`
	MeanNodes   float64 `json:"mean_nodes"`
	MeanLinks   float64 `json:"mean_links"`
	MeanStep    float64 `json:"mean_step"`
	Species     int     `json:"species"`
	// RankCorrelation is Spearman's ρ between a surrogate's predictions and what
	// followed, and nil where it is not defined.
	RankCorrelation *float64         `json:"rank_correlation"`
	Report          *strategy.Report `json:"-" cbor:"report,omitempty"`
}

// FigureNames returns the names of all figures that some curves report, in order.
func FigureNames(curves ...[]Row) []string {
	all := map[string]float64{}
	for _, curve := range curves {
		for _, row := range curve {
			if row.Report != nil {
				maps.Copy(all, row.Report.Figures)
			}
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// Champion is the best genome of a trial so far.
type Champion struct {
	// Genome is the controller, with what it learned.
	Genome *genome.Genome
	// Born is the genome before lifetime learning, and nil without it.
	Born    *genome.Genome
	Number  int
	Seed    uint64
	Stage   int
	Fitness float64
	// Exam, unless it is 0, says that Fitness is the mean of so many evaluations from Number on.
	Exam int `cbor:",omitempty"`
	// Earlier lists the evaluations before Number that are part of that mean too.
	Earlier []int `cbor:",omitempty"`
	// Violations and Beyond are those of its [evolve.Score].
	Violations int     `cbor:",omitempty"`
	Beyond     float64 `cbor:",omitempty"`
}

// Score returns the champion's in the form that ranks, without any failures.
func (c *Champion) Score() evolve.Score {
	return evolve.Score{Fitness: c.Fitness, Count: max(1, c.Exam) + len(c.Earlier), Violations: c.Violations, Beyond: c.Beyond}
}
