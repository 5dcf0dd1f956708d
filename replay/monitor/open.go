// Package monitor opens a batch's task, and makes sure that an outside simulator is still the one that gave its results.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/rollout"
)

// OpenRunner opens the batch's task for a reader, and stores nothing. Its error wraps
// a [*provenance.MismatchError] if this installation would not give the batch's results.
func OpenRunner(ctx context.Context, b *artifacts.Batch, access catalogue.Access, pool *cores.Pool) (*rollout.Runner, error) {
	runner, err := open(ctx, b, access, pool)
	if err != nil || !b.HasOutsideSimulator() {
		return runner, err
	}
	found, err := examine(ctx, b, runner, fewest)
	if err != nil {
		return nil, err
	}
	if found.noise != "" {
		b.AssumeNoise(found.noise)
	}
	return runner, nil
}

// OpenToResume is [OpenRunner] for a process that will store results. It records and
// tells what it learns of the simulator, such as an edit that changes no result.
func OpenToResume(ctx context.Context, b *artifacts.Batch, access catalogue.Access, pool *cores.Pool, warn func(string)) (*rollout.Runner, error) {
	runner, err := open(ctx, b, access, pool)
	if err != nil {
		return nil, err
	}
	return runner, admit(ctx, b, runner, warn)
}

// OpenToAdvance is [OpenToResume] for a cluster's worker, which may bring no edit of its own.
func OpenToAdvance(ctx context.Context, b *artifacts.Batch, access catalogue.Access, pool *cores.Pool, warn func(string)) (*rollout.Runner, error) {
	runner, err := open(ctx, b, access, pool)
	if err != nil {
		return nil, err
	}
	if err := checkSameFiles(b, runner.Task()); err != nil {
		return nil, err
	}
	return runner, admit(ctx, b, runner, warn)
}

func admit(ctx context.Context, b *artifacts.Batch, runner *rollout.Runner, warn func(string)) error {
	if !b.HasOutsideSimulator() {
		return nil
	}
	if err := vet(ctx, b, runner, fewest, warn); err != nil || b.Note().Files != nil {
		return err
	}
	return RecordFiles(ctx, b, runner.Task())
}

// open checks what the task declares. The runner has no simulator yet.
func open(ctx context.Context, b *artifacts.Batch, access catalogue.Access, pool *cores.Pool) (*rollout.Runner, error) {
	e := b.Experiment
	if err := provenance.CheckAlgorithms(e.Variants); err != nil {
		return nil, err
	}
	// Else a forger could pass a built-in task off as noisy.
	if b.HasOutsideSimulator() && catalogue.BuiltIn(e.Task.Name) {
		return nil, &provenance.MismatchError{Lacks: "its user's own task " + e.Task.Name + ", not the built-in one of that name"}
	}
	if _, err := catalogue.Find(e.Task.Name); err != nil {
		return nil, &provenance.MismatchError{Lacks: fmt.Sprintf("the task %.80q", e.Task.Name)}
	}
	task, err := catalogue.OpenTask(ctx, e.Task, access)
	if err != nil {
		return nil, err
	}
	if revised, ok := task.(envs.Revised); ok {
		task = revised.As(e.Spec)
	}
	err = provenance.BehaviourOf(task.Spec(), e.Variants).Check(b.Manifest.Behaviour, b.Manifest.Origin.Build)
	if mismatch, ok := errors.AsType[*provenance.MismatchError](err); ok {
		if change := changed(b, task, strings.Join(mismatch.Differences, "; ")); len(change.edited) > 0 {
			return nil, change
		}
		return nil, err
	}
	if !artifacts.Same(e.Problem, rollout.Problem(task)) || e.Problem.MaxSteps != task.Spec().MaxSteps || e.Validate() != nil {
		return nil, &artifacts.DamageError{Key: b.Key(), Problem: "holds settings that are not valid for its task"}
	}
	if e.Problem.Modelled != "" {
		b.Experiment.Problem.Model = task
	}
	return rollout.New(task, pool, e.Simulator), nil
}
