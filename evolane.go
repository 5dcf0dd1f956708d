// Package evolane evolves a neural-network controller for a task in one function
// call, with no server and no files. For batches that are stored, resume and can
// be audited, register the task with the command line: see package cli.
package evolane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/inmemory"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/rollout"
)

// Options change the task's defaults, which a zero field keeps.
type Options struct {
	// Algorithm is one of [registry.Algorithms].
	Algorithm string
	// Evaluations, Steps and Episodes are budgets: of true evaluations, of the task's steps in those, and of all
	// that is simulated. Target is a score that ends the run sooner, once fresh episodes confirm it.
	Evaluations int
	Steps       int
	Episodes    int
	Target      *float64
	Population  int
	// Seed is used as it is, 0 included. The run equals trial 1 of a batch with this seed.
	Seed uint64
	// HeldOut counts the fresh episodes that score the controller.
	HeldOut int
	// Workers is the number of cores to use, and does not change the result.
	Workers int
	// Start is a network to make the first generation from.
	Start *genome.Genome
	// Limits holds named conditions that must never hold, such as "too_hot": "temperature > 365". They rank before the score.
	Limits map[string]string
	// Simulator says what to do about crashes and hangs.
	Simulator *rollout.Options
	// Configure may change any of the algorithm's settings.
	Configure func(*trial.Settings)
	// Progress is called after each generation or round.
	Progress func(trial.Row)
}

// Result is what a run found.
type Result struct {
	// Controller is the winner of the trial's final, for [export.Write] or [rollout.NewPolicy].
	Controller export.Controller
	// Progress has the champion's fitness in training, the counts and the digest.
	trial.Progress
	// HeldOut is the controller's mean over the fresh episodes that did not fail, and NaN if all did.
	HeldOut float64
	// HeldOutFailures counts those that did.
	HeldOutFailures int
	// HeldOutViolations counts those that passed a limit. Progress counts those in training.
	HeldOutViolations int
	// Warning says if the controller fails, passes a limit, has no links, or is worse than the baseline or than doing nothing.
	Warning string
}

// Evolve runs one trial. If the context ends or the simulator fails, it returns
// the champion so far, if there is one, beside the error.
func Evolve(ctx context.Context, task envs.Task, options Options) (Result, error) {
	task, err := catalogue.Limit(ctx, task, options.Limits)
	if err != nil {
		return Result{}, err
	}
	e, err := options.resolve(task)
	if err != nil {
		return Result{}, err
	}
	pool := cores.NewPool(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)))
	runner := rollout.New(task, pool, e.Simulator)
	defer runner.Close()
	t, err := inmemory.New(e, 0, pool, func(requests []evolve.Request) ([]evolve.Result, error) { return runner.Results(ctx, requests) })
	if err != nil {
		return Result{}, err
	}
	err = pool.Hold(ctx, func() error { return t.Run(ctx, options.Progress) })

	result, champion := Result{Progress: t.Search.Progress()}, t.Search.Champion()
	if champion == nil {
		return result, cmp.Or(err, errors.New("every evaluation failed, so there is no champion"))
	}
	origin := &export.Origin{Algorithm: e.Variants[0].Algorithm, Trial: 1, Fitness: champion.Fitness}
	if result.Controller = (export.Controller{Genome: champion.Genome, Spec: e.Spec, Origin: origin}); err != nil {
		return result, err
	}
	score := evolve.ScoreOf(t.Test.Own)
	if result.HeldOut, result.HeldOutFailures = score.Fitness, score.Failures; score.Failures == score.Count {
		result.HeldOut = math.NaN()
	}
	result.HeldOutViolations = score.Violations
	_, links := t.Controller.Shape.Size()
	result.Controller.Genome, result.Warning = t.Controller, t.Test.Standing(heldout.Risk(1, 0)).Warning(links)
	result.Controller.Trained = t.Test.Trained(t.Controller)
	return result, nil
}

func (o Options) resolve(task envs.Task) (experiment.Experiment, error) {
	e := experiment.Experiment{Spec: task.Spec(), Problem: rollout.Problem(task), Seed: o.Seed, Trials: 1, Final: experiment.DefaultFinal, Start: o.Start}
	if err := e.Spec.Check(); err != nil {
		return e, err
	}
	if o.Workers < 0 {
		return e, fmt.Errorf("cannot use %d workers", o.Workers)
	}
	preset, err := catalogue.PresetFor(e.Spec.Name, e.Problem)
	if err != nil {
		return e, err
	}
	given := experiment.Stop{Evaluations: o.Evaluations, Steps: o.Steps, Episodes: o.Episodes, Target: o.Target, Strict: true}
	plain := func(string) bool { return o.Population == 0 && o.Start == nil && o.Configure == nil }
	variant := experiment.Variant{Algorithm: cmp.Or(o.Algorithm, preset.Default(given, plain))}
	if variant.Settings, err = preset.Settings(variant.Algorithm, o.Population); err != nil {
		return e, err
	}
	if o.Configure != nil {
		o.Configure(&variant.Settings)
	}
	if e.Variants, e.HeldOut = []experiment.Variant{variant}, o.HeldOut; o.HeldOut == 0 {
		e.HeldOut, e.HeldOutShare = preset.HeldOutWithin(o.Episodes)
	}
	e.Stop = preset.Budget(given, variant.Algorithm)
	e.Simulator = *cmp.Or(o.Simulator, new(rollout.DefaultOptions()))
	if err := e.Validate(); err != nil {
		return e, err
	}
	return e, catalogue.CheckBudget(e, 1)
}
