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
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/rollout"
)

// Options change the task's defaults, which a zero field keeps.
type Options struct {
	// Algorithm is one of [registry.Algorithms].
	Algorithm string
	// Evaluations and Steps are budgets of true evaluations and of the task's steps. Target is a fitness that ends the run sooner.
	Evaluations int
	Steps       int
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
}

// Evolve runs one trial. If the context ends or the simulator fails, it returns
// the champion so far, if there is one, beside the error.
func Evolve(ctx context.Context, task envs.Task, options Options) (Result, error) {
	e, err := options.resolve(task)
	if err != nil {
		return Result{}, err
	}
	pool, config := cores.NewPool(cmp.Or(options.Workers, runtime.GOMAXPROCS(0))), e.Config(0, 1)
	t, err := trial.New(config, pool)
	if err != nil {
		return Result{}, err
	}
	runner := rollout.New(task, pool, e.Simulator)
	defer runner.Close()

	var result Result
	var winner *genome.Genome
	err = pool.Hold(ctx, func() error {
		if err := advance(ctx, t, runner, e, options.Progress); err != nil {
			return err
		}
		race, err := t.Final(e.Final, func(requests []evolve.Request) ([]evolve.Result, error) { return runner.Results(ctx, requests) })
		if race == nil {
			return cmp.Or(err, errors.New("every evaluation failed, so there is no champion"))
		}
		winner = race.Winner.Genome
		episodes, err := runner.Results(ctx, config.HeldOut(winner, t.Progress().Stage, e.HeldOut))
		score := evolve.ScoreOf(episodes)
		if result.HeldOut, result.HeldOutFailures = score.Fitness, score.Failures; score.Failures == score.Count {
			result.HeldOut = math.NaN()
		}
		return err
	})
	result.Progress = t.Progress()
	if champion := t.Champion(); champion != nil {
		origin := &export.Origin{Algorithm: config.Algorithm, Trial: config.Number, Fitness: champion.Fitness}
		result.Controller = export.Controller{Genome: cmp.Or(winner, champion.Genome), Spec: e.Spec, Origin: origin}
	}
	return result, err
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
	variant := experiment.Variant{Algorithm: cmp.Or(o.Algorithm, preset.Algorithm)}
	if variant.Settings, err = preset.Settings(variant.Algorithm, o.Population); err != nil {
		return e, err
	}
	if o.Configure != nil {
		o.Configure(&variant.Settings)
	}
	e.Variants, e.HeldOut = []experiment.Variant{variant}, cmp.Or(o.HeldOut, preset.HeldOut)
	e.Stop = preset.Budget(experiment.Stop{Evaluations: o.Evaluations, Steps: o.Steps, Target: o.Target}, variant.Algorithm)
	e.Simulator = *cmp.Or(o.Simulator, new(rollout.DefaultOptions()))
	return e, e.Validate()
}

// advance takes steps until a generation or round meets a stopping rule.
func advance(ctx context.Context, t *trial.Trial, runner *rollout.Runner, e experiment.Experiment, report func(trial.Row)) error {
	for {
		results, err := runner.Results(ctx, t.Plan())
		if err != nil {
			return err
		}
		step, err := t.ApplyContext(ctx, results)
		if err != nil {
			return err
		}
		row := step.Row
		if row == nil {
			continue
		}
		if report != nil {
			report(*row)
		}
		if e.Stop.Reached(row.Progress, e.Problem.Stages) {
			return nil
		}
	}
}
