package artifacts

import (
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Showing is how a fixed policy did on the first seeds of a trial's held-out episodes.
// That of the trial's own controller has no fixed policy, and only the first episode.
type Showing struct {
	Policy  evolve.FixedPolicy `cbor:"Pilot"`
	Entries []Entry
	// Trace is the first episode. It is nil for a built-in task, which any reader can simulate.
	Trace *evolve.Trace `cbor:",omitempty"`
}

const (
	// mostTraced bounds the numbers in the trace of an episode, and mostSeries the stored series of each kind.
	mostTraced = 4 << 20
	mostSeries = 32
)

// ShowingRequests returns some held-out episodes for a fixed policy, or for the controller if that is empty.
func (b *Batch) ShowingRequests(policy evolve.FixedPolicy, heldOut []evolve.Request) []evolve.Request {
	requests, spec := slices.Clone(heldOut), b.Experiment.Spec
	traced := b.HasOutsideSimulator() && b.Experiment.Problem.StepRewards && (policy == "" || policy == evolve.Baseline) &&
		spec.MaxSteps <= mostTraced/(spec.Observations+spec.Actions.Size())
	for i := range requests {
		requests[i].Policy, requests[i].Trace = policy, traced && i == 0
	}
	return requests
}

// ShowingOf takes the results of [Batch.ShowingRequests], of which there is at least one.
func ShowingOf(policy evolve.FixedPolicy, results []evolve.Result) Showing {
	s := Showing{Policy: policy, Entries: Entries(results)}
	if t := results[0].Trace; t != nil {
		first := func(series []evolve.Series) []evolve.Series { return series[:min(len(series), mostSeries)] }
		s.Trace = &evolve.Trace{Observations: first(t.Observations), Actions: first(t.Actions), Rewards: t.Rewards, Info: first(t.Info)}
	}
	return s
}
