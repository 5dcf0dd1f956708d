package results

import (
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment/provenance"
)

// State says in a word how a batch is doing.
type State string

// The states besides the kinds of event that end a session.
const (
	Running     State = "running"
	Interrupted       = State(artifacts.Interrupted)
	Finished          = State(artifacts.Finished)
	// Submitted is a batch on an outside Temporal server that no worker has shown life for lately.
	Submitted State = "submitted"
)

// recent is how long a session that cannot be seen from here counts as running after a record or a pulse.
const recent = time.Minute

// State returns the batch's state. Data is the folder that holds this machine's locks.
func (b *Batch) State(data string) State {
	event := b.Event.Value
	held := runlock.Held(data, b.Stored.Manifest.ID)
	switch {
	case event.Kind == artifacts.Imported && event.Digest != "":
		return Finished
	case event.Kind == "" && held:
		return Running
	case event.Kind == "" || event.Kind == artifacts.Imported:
		return Interrupted
	case event.Kind != artifacts.Started:
		return State(event.Kind)
	case held:
		return Running
	case !b.MayRunElsewhere(data):
		return Interrupted
	case time.Since(b.Pulse) < recent:
		return Running
	case b.Embedded() && time.Since(b.Updated()) > recent:
		return Interrupted
	case !b.Embedded() && (time.Since(b.Updated()) > recent || b.Updated().Equal(event.Time)):
		return Submitted
	}
	return Running
}

// MayRunElsewhere says whether the batch has a session that the lock in a data folder does not speak for.
func (b *Batch) MayRunElsewhere(data string) bool {
	event := b.Event.Value
	if event.Kind != artifacts.Started || LockSpeaksForAll(b.Stored.Store, b.Embedded()) {
		return false
	}
	return event.Origin.Host != provenance.Here().Host || !runlock.StartedHere(data, b.Stored.Manifest.ID, string(b.Event.Hash))
}

// LockSpeaksForAll says that every reader of a store can tell from a lock whether
// a session runs. A file store's locks are in the store, so they are the right ones.
func LockSpeaksForAll(s store.Store, embedded bool) bool {
	_, files := s.(store.Files)
	return files && embedded
}

// Embedded says that the batch's last event is not that of a session on a cluster.
func (b *Batch) Embedded() bool {
	return b.Event.Value.Scheduler == nil || b.Event.Value.Scheduler.Embedded
}

// Updated returns the time of the batch's newest record.
func (b *Batch) Updated() time.Time {
	newest := b.Event.Value.Time
	for _, t := range b.Trials {
		if t.Head.Time.After(newest) {
			newest = t.Head.Time
		}
	}
	return newest
}

// HistoryURL returns a trial's page in Temporal's web UI, or "" if none is known
// to be up. State is the batch's.
func (b *Batch) HistoryURL(state State, t Trial) string {
	scheduler := b.Event.Value.Scheduler
	if scheduler == nil || scheduler.UI == "" || state == Interrupted || t.Head.Session != b.Event.Number {
		return ""
	}
	return scheduler.UI + "/namespaces/" + scheduler.Namespace + "/workflows/" + b.Stored.Ticket(b.Event.Number).TrialWorkflow(t.ID)
}

// Pages returns the web UI of the batch's own server if it runs from a data folder, or else the cluster's.
func (b *Batch) Pages(data string, cluster runlock.Pages) runlock.Pages {
	if !b.Embedded() {
		return cluster
	}
	own, _ := runlock.FindPages(data, b.Stored.Manifest.ID)
	return own
}
