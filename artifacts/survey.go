package artifacts

import (
	"fmt"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Survey is what a user's own simulator showed when it was tried before the batch.
type Survey struct {
	EpisodeSeconds float64 `json:"episode_seconds"`
	// Difference says how two runs of one episode differed. It is empty if they did not.
	Difference string `json:"difference,omitempty"`
	// Probe is what a fixed controller got on a fixed seed. Format 1 has none.
	Probe *Outcome `json:"probe,omitempty"`
}

// HasOutsideSimulator says that the batch's results depend on code that is not evolane's.
// Only such a batch has a survey, so a reader can tell without knowing the task.
func (b *Batch) HasOutsideSimulator() bool { return b.Manifest.Survey != nil }

// Outcome is as much of a result as tells two simulators apart.
type Outcome struct {
	Fitness float64 `json:"fitness"`
	Steps   int     `json:"steps"`
	// Observed is the hash of the observations' sums, if they were taken.
	Observed Hash `json:"observed,omitempty"`
	// Excess is the hash of how near the limits it came, if there are any.
	Excess Hash `json:"excess,omitempty"`
}

// OutcomeOf returns a result's outcome.
func OutcomeOf(result evolve.Result) Outcome {
	o := Outcome{Fitness: result.Fitness, Steps: result.Steps}
	if result.Observed != nil {
		o.Observed = Sum(fmt.Appendf(nil, "%x", result.Observed.Sum))
	}
	if result.Safety != nil {
		o.Excess = Sum(fmt.Appendf(nil, "%x", result.Safety.Excess))
	}
	return o
}

// Difference says how a later outcome of the same request differs, or "" if it does not.
func (o Outcome) Difference(later Outcome) string {
	switch {
	case o.Fitness != later.Fitness || o.Steps != later.Steps:
		return fmt.Sprintf("the same controller and seed %v, then %v", o, later)
	case o.Observed != later.Observed && o.Observed != "" && later.Observed != "":
		return "the same controller and seed saw different observations"
	case o.Excess != later.Excess:
		return "the same controller and seed gave the limits different values"
	}
	return ""
}

func (o Outcome) String() string {
	if o.Fitness == evolve.FailedFitness {
		return "failed"
	}
	return fmt.Sprintf("scored %v in %d steps", o.Fitness, o.Steps)
}
