// Package experiment says what a batch runs: a task from the catalogue, its
// variants with all of their settings, and a seed.
package experiment

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/rollout/supervise"
)

// Limits on the size of an experiment.
const (
	MaxVariants = 256
	// MaxTrials counts the trials of all variants.
	MaxTrials  = 100_000
	MaxHeldOut = 100_000
)

// DefaultFinal is [Experiment.Final] unless a user sets it.
const DefaultFinal = 0.05

// Experiment is fully resolved: it depends on no preset, file or variable. It
// comes back from JSON unchanged.
type Experiment struct {
	Task TaskDefinition `json:"task"`
	// Spec describes the task as it was when the experiment was resolved.
	Spec envs.Spec `json:"spec"`
	// Problem is what the algorithms know of the task.
	Problem evolve.Problem `json:"problem"`
	Seed    uint64         `json:"seed"`
	// Trials counts the trials of each variant.
	Trials int  `json:"trials"`
	Stop   Stop `json:"stop"`
	// HeldOut counts the fresh episodes that score each trial's controller.
	HeldOut int `json:"held_out"`
	// HeldOutShare raises that count to a share of the evaluations that the trial has made.
	HeldOutShare float64 `json:"held_out_share,omitempty"`
	// CommonSeeds gives every trial the held-out seeds of the first, so that they can share their rivals.
	CommonSeeds bool `json:"common_seeds,omitempty"`
	// Outside says that the simulator is its user's own, so that some episodes go to checking it.
	Outside bool `json:"outside,omitempty"`
	// Final is the share of a trial's episodes that its final may add. At 0 there is none.
	Final     float64           `json:"final,omitempty"`
	Simulator supervise.Options `json:"simulator"`
	// SetPoints changes no result.
	SetPoints SetPoints `json:"set_points,omitempty"`
	// Start, if set, is the network that each first generation is made from.
	Start      *genome.Genome `json:"start,omitempty"`
	Experience Experience     `json:"experience,omitzero"`
	Variants   []Variant      `json:"variants"`
}

// UnmarshalJSON completes the problem with what the task's description holds.
func (e *Experiment) UnmarshalJSON(data []byte) error {
	type fields Experiment
	err := json.Unmarshal(data, (*fields)(e))
	stored := e.Problem
	e.Problem = evolve.ProblemOf(e.Spec, stored.StepRewards)
	e.Problem.Inputs, e.Problem.Outputs, e.Problem.Stages = stored.Inputs, stored.Outputs, stored.Stages
	return err
}

// Variant is an algorithm with its settings.
type Variant struct {
	// Label is unique within the experiment. It is its user's text.
	Label     string            `json:"label"`
	Algorithm string            `json:"algorithm"`
	Settings  registry.Settings `json:"settings"`
	// Varied has the value of each setting that the experiment varies: a
	// float64, a bool or a string. All variants have the same keys.
	Varied map[string]any `json:"varied,omitempty"`
}

// Config returns what a trial is made from. Variants count from 0, and trials from 1.
func (e Experiment) Config(variant, number int) registry.Config {
	v := e.Variants[variant]
	return registry.Config{Algorithm: v.Algorithm, Settings: v.Settings, Problem: e.Problem, Seed: e.Seed, Number: number, Start: e.Start, Experience: e.Experience.Episodes}
}

// Algorithms returns the names of those that the variants use, in order.
func (e Experiment) Algorithms() (names []string) {
	for _, v := range e.Variants {
		if !slices.Contains(names, v.Algorithm) {
			names = append(names, v.Algorithm)
		}
	}
	return names
}

// VariedKeys returns the settings that the experiment varies, in order.
func (e Experiment) VariedKeys() []string {
	return slices.Sorted(maps.Keys(e.Variants[0].Varied))
}

// Validate checks everything but the task. Its error wraps an [*evolve.SettingError].
func (e Experiment) Validate() error {
	switch {
	case len(e.Variants) < 1 || len(e.Variants) > MaxVariants:
		return evolve.Refuse("variants", "must number from 1 to %d, not %d", MaxVariants, len(e.Variants))
	case e.Trials < 1 || e.Trials > MaxTrials/len(e.Variants):
		return evolve.Refuse("trials", "must be from 1 to %d, not %d", MaxTrials/len(e.Variants), e.Trials)
	case e.Stop.Evaluations < 1:
		return evolve.Refuse("evaluations", "must be at least 1, not %d", e.Stop.Evaluations)
	case e.Stop.Steps < 0:
		return evolve.Refuse("steps", "must be at least 0, not %d", e.Stop.Steps)
	case e.Stop.Episodes < 0:
		return evolve.Refuse("episode_budget", "must be at least 0, not %d", e.Stop.Episodes)
	case e.HeldOut < 0 || e.HeldOut > MaxHeldOut:
		return evolve.Refuse("held_out", "must be from 0 to %d, not %d", MaxHeldOut, e.HeldOut)
	case !(e.HeldOutShare >= 0 && e.HeldOutShare <= 1):
		return evolve.Refuse("held_out_share", "must be from 0 to 1, not %g", e.HeldOutShare)
	case !(e.Final >= 0 && e.Final <= 1):
		return evolve.Refuse("final", "must be from 0 to 1, not %g", e.Final)
	}
	for i := range e.Variants {
		if err := e.Config(i, 1).Validate(); err != nil {
			return &VariantError{Variant: i, Err: err}
		}
	}
	return cmp.Or(e.SetPoints.Check(e.Problem), e.Simulator.Validate())
}

// VariantError says which of an experiment's variants is not valid.
type VariantError struct {
	Variant int
	Err     error
}

func (e *VariantError) Error() string { return e.Err.Error() }
func (e *VariantError) Unwrap() error { return e.Err }
