package artifacts

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/heldout"
)

// Recording is how a rival did on the first seeds of a trial's held-out episodes.
// That of the trial's own controller has no policy, and ends with the traced episode.
type Recording struct {
	Policy  evolve.FixedPolicy `cbor:"Pilot"`
	Entries []Entry
	// Trace is the episode with the index Traced. It is nil for a built-in task, which any reader can simulate.
	Trace  *evolve.Trace `cbor:",omitempty"`
	Traced int           `cbor:",omitempty"`
	// Seen is [heldout.Test.Seen], in the controller's own.
	Seen *envs.Ranges `cbor:",omitempty"`
}

const (
	// tracedEpisodes are traced, so that a typical one can be kept without playing it again.
	tracedEpisodes = 9
	// mostTraced bounds the numbers in those traces, and mostSeries the stored series of each kind.
	mostTraced = 4 << 20
	mostSeries = 32
)

// TestRequests returns a trial's first held-out episodes for a rival, or for the controller if the policy is empty.
func (b *Batch) TestRequests(policy evolve.FixedPolicy, heldOut []evolve.Request) []evolve.Request {
	requests, spec := heldout.Requests(b.Experiment.Problem, policy, heldOut), b.Experiment.Spec
	if b.HasOutsideSimulator() && b.Experiment.Problem.StepRewards && (policy == "" || policy == evolve.Baseline) {
		for i := range min(len(requests), tracedEpisodes, mostTraced/(spec.Observations+spec.Actions.Size())/spec.MaxSteps) {
			requests[i].Trace = true
		}
	}
	return requests
}

// RecordingOf takes the results of [Batch.TestRequests], and keeps the trace of one if it has any.
func RecordingOf(policy evolve.FixedPolicy, results []evolve.Result, traced int) Recording {
	r := Recording{Policy: policy, Entries: Entries(results)}
	if traced < len(results) && results[traced].Trace != nil {
		t := results[traced].Trace
		r.Traced = traced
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
	traced := test.Typical()
	recordings := []Recording{RecordingOf("", test.Own[:traced+1], traced)}
	recordings[0].Seen = test.Seen()
	for _, rival := range heldout.Rivals {
		if results := test.Rivals[rival]; len(results) > 0 {
			recordings = append(recordings, RecordingOf(rival, results, traced))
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
	test := heldout.Test{Problem: b.Experiment.Problem, Own: Results(own), Rivals: map[evolve.FixedPolicy][]evolve.Result{}}
	recordings, err := h.Recordings.Get(ctx, b)
	for _, r := range recordings {
		if r.Traced < 0 || r.Traced >= len(r.Entries) || len(r.Entries) > len(own) {
			return test, &DamageError{h.Recordings.Key(b), "compares the controller on episodes that it did not play"}
		}
		results := test.Own
		if r.Policy != "" {
			results = Results(r.Entries)
			test.Rivals[r.Policy] = results
		}
		if n := b.Experiment.Spec.Observations; r.Seen != nil && (len(r.Seen.Low) != n || len(r.Seen.High) != n) {
			return test, &DamageError{h.Recordings.Key(b), "has ranges that do not fit the task's observations"}
		}
		results[r.Traced].Trace = r.Trace
		for i := range results {
			results[i].Seen = r.Seen
		}
	}
	return test, err
}
