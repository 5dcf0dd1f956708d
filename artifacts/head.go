package artifacts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/provenance"
)

// TrialID names a trial within its batch.
type TrialID struct {
	// Variant indexes the experiment's variants. Number counts from 1 within it.
	Variant, Number int
}

func (id TrialID) String() string { return fmt.Sprintf("%d-%d", id.Variant, id.Number) }

// Trials returns the trials of a plan, variant by variant.
func (b *Batch) Trials(plan Plan) []TrialID {
	ids := make([]TrialID, 0, len(b.Experiment.Variants)*plan.Trials)
	for variant := range b.Experiment.Variants {
		for number := 1; number <= plan.Trials; number++ {
			ids = append(ids, TrialID{variant, number})
		}
	}
	return ids
}

// Heads returns a trial's history.
func (b *Batch) Heads(id TrialID) Sequence[Head] { return sequence[Head](b, "trials/"+id.String()+"/") }

// Head records a segment of a trial: the steps since the head before it, and where they led.
type Head struct {
	Progress logbook.Progress `json:"progress"`
	// Phase is that of the next step.
	Phase strategy.Phase `json:"phase"`
	// Steps counts the trial's steps, not the task's.
	Steps int `json:"steps"`
	// AtRow says that the last step ended a generation or round.
	AtRow bool `json:"at_row"`
	// Spent counts the evaluations of each phase that has taken a step.
	Spent map[strategy.Phase]int `json:"spent"`
	// Usage counts the episodes that the trial has simulated. Read it with [Batch.Position], as older heads have none.
	Usage experiment.Usage `json:"usage,omitzero"`

	// Log, Curve and Champions hold only what the segment added.
	Log       Ref[[]Step]             `json:"log,omitempty"`
	Curve     Ref[[]logbook.Row]      `json:"curve,omitempty"`
	Champions Ref[[]logbook.Champion] `json:"champions,omitempty"`
	// Snapshot, where set, is the trial's whole state after the segment.
	Snapshot Ref[[]byte] `json:"snapshot,omitempty"`
	// Spare takes the place of a snapshot that is too large to keep.
	Spare Ref[[]byte] `json:"spare,omitempty"`
	// Chunks lists those of the snapshot that the one before it lacked.
	Chunks []Hash `json:"chunks,omitempty"`

	// LastChampions is the newest Champions of any head. It ends with the trial's champion.
	LastChampions Ref[[]logbook.Champion] `json:"last_champions,omitempty"`
	// Backlog is what a reader must replay after the newest snapshot.
	Backlog Backlog `json:"backlog"`
	// Final is set when the trial has stopped here and its candidates have raced.
	Final *Final `json:"final,omitempty"`
	// HeldOut is set when the trial has stopped here and its controller was tested.
	HeldOut *HeldOut `json:"held_out,omitempty"`
	// EarlierEndings lists the numbers of the heads before this one that have either.
	EarlierEndings []int `json:"earlier_endings,omitempty"`
	// Deadline is the plan's, if that is what stopped the trial.
	Deadline time.Time `json:"deadline,omitzero"`

	// Session is the number of the batch's Started event.
	Session int               `json:"session"`
	Origin  provenance.Origin `json:"origin"`
	Time    time.Time         `json:"time"`
	// Seconds is the time spent on the trial in all segments.
	Seconds float64 `json:"seconds"`
	// Pace is the seconds that one core needs for an evaluation in a user's own simulator.
	Pace float64 `json:"pace,omitempty"`
}

// ObjectKeys returns the keys of the objects that a head added.
func (b *Batch) ObjectKeys(h Head) []string {
	keys := []string{h.Log.Key(b), h.Curve.Key(b), h.Champions.Key(b), h.Snapshot.Key(b)}
	for _, chunk := range h.Chunks {
		keys = append(keys, b.objects()+string(chunk))
	}
	if h.Final != nil {
		keys = append(keys, h.Final.Winner.Key(b), h.Final.Results.Key(b))
	}
	if h.HeldOut != nil {
		keys = append(keys, h.HeldOut.Results.Key(b), h.HeldOut.Recordings.Key(b))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == b.objects() })
}

// Backlog measures the steps since a snapshot, or since the trial's start.
type Backlog struct {
	// Base is the number of the head with that snapshot, or 0.
	Base        int `json:"base"`
	Evaluations int `json:"evaluations"`
	// Seconds is how long they would take to replay.
	Seconds float64 `json:"seconds"`
	// Spared is how much longer that would take without spare snapshots.
	Spared float64 `json:"spared,omitempty"`
}

// Begun returns the trials that have a folder of heads, by [TrialID.String].
func (b *Batch) Begun(ctx context.Context) (map[string]bool, error) {
	folders, err := b.Store.List(ctx, b.Folder()+"trials/")
	begun := map[string]bool{}
	for _, folder := range folders {
		begun[strings.TrimSuffix(folder, "/")] = true
	}
	return begun, err
}
