package artifacts

import (
	"crypto/sha256"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Step is a trial's step in the log. With the settings and the seed, its results
// are the recipe for everything that the step bred and fitted.
type Step struct {
	Phase   strategy.Phase
	Entries []Entry
	// Resimulate says that the step's learned weights, transitions or unrolls were left out,
	// as they are cheaper to simulate again than to store.
	Resimulate bool
}

// Entry is one true evaluation.
type Entry struct {
	Number    int
	Genome    [sha256.Size]byte
	Seed      uint64
	Parents   [2]int
	Predicted float64
	Fitness   float64
	Steps     int
	Rate      float64
	Failed    bool
	Learned   []float64
	Observed  *evolve.Observed
	Safety    *evolve.Safety
	// Transitions are stored only in a [Step].
	Transitions *evolve.Transitions
}

// Failure says whether the trial counts the evaluation as failed.
func (e Entry) Failure() bool {
	return evolve.Failed(evolve.Result{Fitness: e.Fitness, Failed: e.Failed})
}

// NewStep returns the log's form of a step of the batch.
func (b *Batch) NewStep(step logbook.Step, results []evolve.Result) Step {
	logged := Step{Phase: step.Phase, Entries: entriesOf(step.Evaluations, results)}
	for i := range logged.Entries {
		if entry := &logged.Entries[i]; !b.HasOutsideSimulator() && (len(entry.Learned) > 0 || entry.Transitions != nil) {
			entry.Learned, entry.Transitions, logged.Resimulate = nil, nil, true
		}
		logged.Resimulate = logged.Resimulate || results[i].Unrolled != nil
	}
	return logged
}

func entriesOf(evaluations []logbook.Evaluation, results []evolve.Result) []Entry {
	entries := Entries(results)
	for i, e := range evaluations {
		entry := &entries[i]
		entry.Number, entry.Genome, entry.Seed, entry.Parents, entry.Predicted = e.Number, e.Genome, e.Seed, e.Parents, e.Predicted
	}
	return entries
}

// Entries returns entries that hold results alone.
func Entries(results []evolve.Result) []Entry {
	entries := make([]Entry, len(results))
	for i, r := range results {
		entries[i] = Entry{Fitness: r.Fitness, Steps: r.Steps, Rate: r.Rate, Failed: r.Failed, Learned: r.Learned, Observed: r.Observed, Safety: r.Safety, Transitions: r.Transitions}
	}
	return entries
}

// Results returns the results that entries hold.
func Results(entries []Entry) []evolve.Result {
	results := make([]evolve.Result, len(entries))
	for i, e := range entries {
		results[i] = evolve.Result{Fitness: e.Fitness, Steps: e.Steps, Rate: e.Rate, Failed: e.Failed, Learned: e.Learned, Observed: e.Observed, Safety: e.Safety, Transitions: e.Transitions}
	}
	return results
}

// Evaluations returns what entries say of their requests.
func Evaluations(entries []Entry) []logbook.Evaluation {
	evaluations := make([]logbook.Evaluation, len(entries))
	for i, e := range entries {
		evaluations[i] = logbook.Evaluation{Number: e.Number, Genome: e.Genome, Seed: e.Seed}
	}
	return evaluations
}

// Chain returns a trial's digest after the step, given the one before it.
func (s Step) Chain(previous string) string {
	return logbook.Chain(previous, s.Phase, Evaluations(s.Entries), Results(s.Entries))
}
