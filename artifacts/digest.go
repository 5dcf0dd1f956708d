package artifacts

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
)

// digestVersion 1 leaves out free text, so that neither a folder's path nor a password that an archive withholds counts.
const digestVersion = 1

// Digest returns the batch's digest, given the last head of each of [Batch.Trials].
// It covers the settings, each trial's digest, its final and its held-out episodes.
func (b *Batch) Digest(plan Plan, heads []Head) (Hash, error) {
	text, err := b.decisiveSettings(plan)
	if err != nil {
		return "", err
	}
	text = fmt.Appendf(text, "\ntrials %d evaluations %d steps %d\n", plan.Trials, plan.Stop.Evaluations, plan.Stop.Steps)
	if plan.Stop.Episodes != 0 {
		text = fmt.Appendf(text, "episodes %d\n", plan.Stop.Episodes)
	}
	if plan.Stop.Target != nil {
		text = fmt.Appendf(text, "target %x\n", *plan.Stop.Target)
	}
	// Noise that was found later stays out, so that an earlier digest holds.
	if survey := b.Manifest.Survey; survey != nil && survey.Difference != "" {
		text = append(text, "noisy\n"...)
	}
	for _, head := range heads {
		text = fmt.Appendf(text, "%s %s\n", head.Progress.Digest, head.HeldOut.Digest)
		if head.Final != nil {
			text = fmt.Appendf(text, "final %s\n", head.Final.Digest)
		}
	}
	return Sum(text), nil
}

// decisiveSettings leaves out what cannot change a result, so that a release with a
// new algorithm's section gives the same digest. The rest is taken as it was stored.
func (b *Batch) decisiveSettings(plan Plan) ([]byte, error) {
	type object = map[string]json.RawMessage
	var settings object
	var stored struct{ Variants []struct{ Settings object } }
	if err := errors.Join(json.Unmarshal(b.Manifest.Experiment, &settings), json.Unmarshal(b.Manifest.Experiment, &stored)); err != nil {
		return nil, err
	}
	for _, key := range []string{"trials", "stop", "simulator", "variants", "outside", "set_points"} {
		delete(settings, key)
	}
	if plan.HeldOut != 0 {
		settings["held_out"] = fmt.Append(nil, plan.HeldOut)
		delete(settings, "held_out_share")
	}
	if spec := b.Experiment.Spec; spec.Threshold != nil || !spec.Names.IsZero() {
		var err error
		spec.Threshold, spec.Names = nil, envs.Names{}
		if settings["spec"], err = json.Marshal(spec); err != nil {
			return nil, err
		}
	}
	shared, err := json.Marshal(settings)
	if err == nil && b.Manifest.DigestVersion > 0 {
		shared, err = experiment.ReplaceFreeText(shared, func(_, _ string) string { return "" })
	}
	if err != nil {
		return nil, err
	}
	parts := []any{json.RawMessage(shared)}
	for i, v := range b.Experiment.Variants {
		read, sections := registry.Sections(v.Algorithm, b.Experiment.Problem), stored.Variants[i].Settings
		maps.DeleteFunc(sections, func(name string, _ json.RawMessage) bool { return !slices.Contains(read, name) })
		parts = append(parts, v.Label, v.Algorithm, sections)
	}
	return json.Marshal(parts)
}

// Repeats says whether the batch's simulator gives the same result for the same episode.
func (b *Batch) Repeats() bool { return b.Noise() == "" }
