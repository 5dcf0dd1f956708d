package artifacts

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment/heldout"
)

// Recording is how a rival did on the first seeds of a trial's held-out episodes.
// That of the trial's own controller has no policy, and only the first episode.
type Recording struct {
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

// TestRequests returns a trial's first held-out episodes for a rival, or for the controller if the policy is empty.
func (b *Batch) TestRequests(policy evolve.FixedPolicy, heldOut []evolve.Request) []evolve.Request {
	requests, spec := heldout.Requests(b.Experiment.Problem, policy, heldOut), b.Experiment.Spec
	if len(requests) > 0 {
		requests[0].Trace = b.HasOutsideSimulator() && b.Experiment.Problem.StepRewards && (policy == "" || policy == evolve.Baseline) &&
			spec.MaxSteps <= mostTraced/(spec.Observations+spec.Actions.Size())
	}
	return requests
}

// RecordingOf takes the results of [Batch.TestRequests], of which there is at least one.
func RecordingOf(policy evolve.FixedPolicy, results []evolve.Result) Recording {
	r := Recording{Policy: policy, Entries: Entries(results)}
	if t := results[0].Trace; t != nil {
		first := func(series []evolve.Series) []evolve.Series { return series[:min(len(series), mostSeries)] }
		r.Trace = &evolve.Trace{Observations: first(t.Observations), Actions: first(t.Actions), Rewards: t.Rewards, Info: first(t.Info)}
	}
	return r
}

// PutTest stores a test's episodes, and returns its figures.
func (b *Batch) PutTest(ctx context.Context, test heldout.Test) (h HeldOut, err error) {
	h = Summarise(test.Own)
	if h.Results, err = Put(ctx, b, Entries(test.Own)); err != nil || len(test.Own) == 0 {
		return h, err
	}
	recordings := []Recording{RecordingOf("", test.Own[:1])}
	for _, rival := range heldout.Rivals {
		if results := test.Rivals[rival]; len(results) > 0 {
			recordings = append(recordings, RecordingOf(rival, results))
		}
	}
	h.Recordings, err = Put(ctx, b, recordings)
	return h, err
}

// Test reads what [Batch.PutTest] stored.
func (b *Batch) Test(ctx context.Context, h HeldOut) (heldout.Test, error) {
	own, err := h.Results.Get(ctx, b)
	if err != nil {
		return heldout.Test{}, err
	}
	test := heldout.Test{Own: Results(own), Rivals: map[evolve.FixedPolicy][]evolve.Result{}}
	recordings, err := h.Recordings.Get(ctx, b)
	for _, r := range recordings {
		if len(r.Entries) == 0 || len(r.Entries) > len(own) {
			return test, &DamageError{h.Recordings.Key(b), "compares the controller on episodes that it did not play"}
		}
		results := test.Own
		if r.Policy != "" {
			results = Results(r.Entries)
			test.Rivals[r.Policy] = results
		}
		results[0].Trace = r.Trace
	}
	return test, err
}
