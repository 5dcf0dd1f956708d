package artifacts

import (
	"encoding/json"
	"fmt"
)

// Digest returns the batch's digest, given the last head of each of [Batch.Trials].
// It covers the settings, each trial's digest and its held-out episodes.
func (b *Batch) Digest(plan Plan, heads []Head) (Hash, error) {
	// The stored settings are hashed as written, so that a later release, whose
	// structs may have more fields, arrives at the same digest.
	var settings map[string]json.RawMessage
	if err := json.Unmarshal(b.Manifest.Experiment, &settings); err != nil {
		return "", err
	}
	delete(settings, "trials")
	delete(settings, "stop")
	text, err := json.Marshal(settings)
	if err != nil {
		return "", err
	}
	text = fmt.Appendf(text, "\ntrials %d evaluations %d steps %d\n", plan.Trials, plan.Stop.Evaluations, plan.Stop.Steps)
	if plan.Stop.Target != nil {
		text = fmt.Appendf(text, "target %x\n", *plan.Stop.Target)
	}
	if !b.Repeats() {
		text = append(text, "noisy\n"...)
	}
	for _, head := range heads {
		text = fmt.Appendf(text, "%s %s\n", head.Progress.Digest, head.HeldOut.Digest)
	}
	return Sum(text), nil
}

// Repeats says whether the batch's simulator gives the same result for the same episode.
func (b *Batch) Repeats() bool { return b.Manifest.Survey == nil || b.Manifest.Survey.Difference == "" }
