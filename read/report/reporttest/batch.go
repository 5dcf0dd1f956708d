// Package reporttest runs small batches without Temporal, and looks at pages in
// a browser, for the tests of reports and of the dashboard.
package reporttest

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/replay/monitor"
)

// Batch is a batch whose trials a test advances.
type Batch struct {
	t       testing.TB
	stored  *artifacts.Batch
	session *activities.Session
}

// Start creates a batch from a task or file, and settings such as "trials=2 population=10".
// A setting with commas is swept, unless it is the algorithm.
func Start(t testing.TB, s store.Store, name, taskOrFile, set string) *Batch {
	t.Helper()
	in := settings.Input{TaskOrFile: taskOrFile}
	for pair := range strings.FieldsSeq(set) {
		if strings.Contains(pair, ",") && !strings.HasPrefix(pair, "algorithm=") {
			in.Sweep = append(in.Sweep, pair)
		} else {
			in.Set = append(in.Set, pair)
		}
	}
	e, _, err := settings.Load(t.Context(), in)
	Check(t, err)
	stored, err := artifacts.Create(t.Context(), s, name, e, nil)
	Check(t, err)
	last, err := stored.LastEvent(t.Context())
	Check(t, err)
	scheduler := &artifacts.Scheduler{Namespace: "default", UI: "http://127.0.0.1:8233"}
	start, err := stored.AddEvent(t.Context(), last, artifacts.Event{Kind: artifacts.Started, Scheduler: scheduler})
	Check(t, err)
	machine := &activities.Machine{Pool: cores.NewPool(1), Warn: func(message string) { t.Error(message) }}
	runner, err := monitor.OpenRunner(t.Context(), stored, machine.Access, machine.Pool)
	Check(t, err)
	t.Cleanup(func() { _ = runner.Close() })
	// Each step gets a head of its own.
	return &Batch{t, stored, activities.NewSession(machine, stored, start, runner, activities.Pacing{Snapshot: time.Hour})}
}

// Advance takes each unfinished trial as far as the evaluations that until gives for it.
func (b *Batch) Advance(until func(artifacts.TrialID) int) *results.Batch {
	b.t.Helper()
	open, err := b.session.Locate(b.t.Context(), activities.Page{Size: 1 << 30})
	Check(b.t, err)
	for _, status := range open.Trials {
		for status.Next != activities.Done && status.Evaluations < until(status.Trial) {
			status, err = b.session.Advance(b.t.Context(), status)
			Check(b.t, err)
		}
	}
	return b.Load()
}

// Finish runs all trials to their end.
func (b *Batch) Finish() *results.Batch {
	b.t.Helper()
	b.Advance(func(artifacts.TrialID) int { return 1 << 30 })
	_, err := b.session.Finish(b.t.Context())
	if errors.Is(err, activities.ErrAllFailed) {
		err = b.session.Fail(b.t.Context(), err.Error())
	}
	Check(b.t, err)
	return b.Load()
}

// Load reads the batch as it stands.
func (b *Batch) Load() *results.Batch {
	b.t.Helper()
	loaded, err := results.Load(b.t.Context(), b.stored.Store, b.stored.Manifest.Name)
	Check(b.t, err)
	return loaded
}

// Check ends a test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
