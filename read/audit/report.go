// Package audit checks that a stored batch is whole, says where it came from, and
// recomputes it to show that it is what its settings and seed lead to.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
)

// Report is what an audit found.
type Report struct {
	Name string `json:"name"`
	// Problems is empty for a sound batch. Each names a key of the store.
	Problems []string `json:"problems"`
	// Warnings are what a sound batch can show, but a reader should know.
	Warnings []string `json:"warnings,omitempty"`
	// Digest is recomputed, and empty unless the batch has finished.
	Digest  artifacts.Hash `json:"digest"`
	Records int            `json:"records"`
	Objects int            `json:"objects"`
	// Replay is nil unless one was run.
	Replay *Replayed `json:"replay"`

	// Settings are as the batch was first run. Plan holds what resumptions changed.
	Settings  json.RawMessage      `json:"settings"`
	Plan      artifacts.Plan       `json:"plan"`
	Behaviour provenance.Behaviour `json:"behaviour"`
	Survey    *artifacts.Survey    `json:"survey"`
	Notes     []artifacts.Note     `json:"simulator_notes,omitempty"`
	Events    []Event              `json:"events"`
	Trials    []*Trial             `json:"trials"`

	batch *artifacts.Batch
	last  artifacts.Record[artifacts.Event]
}

// Killed is the kind of event that a report adds where a session ended without one.
const Killed artifacts.EventKind = "killed"

// Event is a moment in the batch's history.
type Event struct {
	Kind   artifacts.EventKind `json:"kind"`
	Time   time.Time           `json:"time"`
	Origin provenance.Origin   `json:"origin"`
	Plan   artifacts.Plan      `json:"plan"`
	Error  string              `json:"error,omitempty"`
}

// Trial is where a trial's result came from.
type Trial struct {
	Variant   string `json:"variant"`
	Algorithm string `json:"algorithm"`
	// Seed and Number key all of the trial's random streams.
	Seed   uint64 `json:"seed"`
	Number int    `json:"trial"`
	Done   bool   `json:"done"`
	Digest string `json:"digest"`
	// Spent counts the true evaluations of each phase.
	Spent map[strategy.Phase]int `json:"evaluations_per_phase"`
	// Interruptions counts the sessions that ended while the trial was under way.
	Interruptions int       `json:"interruptions"`
	Stretches     []Stretch `json:"advanced_by"`
	// Descent leads from the first generation to the champion.
	Descent []Ancestor `json:"descent"`

	id    artifacts.TrialID
	heads []artifacts.Record[artifacts.Head]
	// plans has the experiment's plan, and then that of each event.
	plans []artifacts.Plan
	// objects holds the keys of those that the heads refer to.
	objects []string
}

// Stretch is a part of a trial that one build ran on one host in one session.
type Stretch struct {
	provenance.Origin
	Session int `json:"session"`
	// From and To count the trial's evaluations before and after it.
	From int `json:"from"`
	To   int `json:"to"`
}

// Ancestor is a truly evaluated genome in a champion's line.
type Ancestor struct {
	Evaluation int            `json:"evaluation"`
	Phase      strategy.Phase `json:"phase"`
	Genome     string         `json:"genome"`
	Seed       uint64         `json:"episode_seed"`
	Fitness    float64        `json:"fitness"`
	// Mate is the evaluation of a second parent, or 0.
	Mate int `json:"mate,omitempty"`
}

// Keys returns every key that the batch consists of, the manifest's aside.
func (r *Report) Keys() []string {
	var keys []string
	for number := 1; number <= r.last.Number; number++ {
		keys = append(keys, r.batch.Events().Key(number))
	}
	seen := map[string]bool{}
	addObject := func(key string) {
		if !seen[key] {
			keys, seen[key] = append(keys, key), true
		}
	}
	for i, note := range r.Notes {
		keys = append(keys, r.batch.Notes().Key(i+1))
		for _, file := range note.Files {
			if file.Copy != "" {
				addObject(file.Copy.Key(r.batch))
			}
		}
	}
	for _, t := range r.Trials {
		heads := r.batch.Heads(t.id)
		for _, head := range t.heads {
			keys = append(keys, heads.Key(head.Number))
		}
		for _, key := range t.objects {
			addObject(key)
		}
	}
	return keys
}

// Err returns the first problem as an error, or nil.
func (r *Report) Err() error {
	switch len(r.Problems) {
	case 0:
		return nil
	case 1:
		return errors.New(r.Problems[0])
	}
	return fmt.Errorf("%s (and %d more)", r.Problems[0], len(r.Problems)-1)
}

// note files damage as a problem, and passes on any other error.
func (r *Report) note(errs ...error) error {
	for _, err := range errs {
		if artifacts.IsDamage(err) {
			r.Problems = append(r.Problems, err.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

func damage(key, format string, args ...any) error {
	return &artifacts.DamageError{Key: key, Problem: fmt.Sprintf(format, args...)}
}
