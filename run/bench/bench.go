// Package bench times short trials on one core, without a server or a store.
package bench

import (
	"context"
	"errors"
	"time"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/internal/cputime"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/rollout"
)

// Case is one thing to time.
type Case struct {
	Task               envs.Task
	Algorithm, Backend string
	Population         int
}

// Timing is the work that a trial did in some CPU time.
type Timing struct {
	Steps, Evaluations int
	CPU                time.Duration
}

var errEnough = errors.New("enough is measured")

// Time runs whole generations or rounds until they have taken some CPU time. With
// a surrogate, the clock starts once a warm-up has filled the training set.
// The back end is the whole process's while it runs.
func (c Case) Time(ctx context.Context, least time.Duration) (Timing, error) {
	restore, err := lanes.Use(c.Backend)
	if err != nil {
		return Timing{}, err
	}
	defer restore()
	if err := c.compile(ctx); err != nil {
		return Timing{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	start := Timing{CPU: cputime.Used()}
	var timing Timing
	_, err = evolane.Evolve(ctx, c.Task, evolane.Options{
		Algorithm: c.Algorithm, Population: c.Population, Evaluations: 1e9, Workers: 1,
		Configure: func(s *trial.Settings) {
			registry.Section[surrogate.Settings](*s, "surrogate").WarmUp = (registry.Section[surrogate.Settings](*s, "surrogate").TrainingSet - 1) / s.Population
		},
		Progress: func(row logbook.Row) {
			now := Timing{row.Steps, row.Evaluations, cputime.Used()}
			if row.Phase == surrogate.WarmUp {
				start = now
				return
			}
			timing = Timing{now.Steps - start.Steps, now.Evaluations - start.Evaluations, now.CPU - start.CPU}
			if timing.CPU >= least {
				stop(errEnough)
			}
		},
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return timing, err
}

// compile takes an idle step, so that a robot's code for the back end is made before the clock starts.
func (c Case) compile(ctx context.Context) error {
	stepper, ok := c.Task.(envs.Stepper)
	if !ok {
		return nil
	}
	simulator, err := stepper.Open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(simulator.Step(ctx), simulator.Close())
}

// Validate says what would keep the case from running.
func (c Case) Validate() error {
	config := trial.Config{Algorithm: c.Algorithm, Problem: rollout.Problem(c.Task)}
	preset, err := catalogue.PresetFor(c.Task.Spec().Name, config.Problem)
	if err != nil {
		return err
	}
	if config.Settings, err = preset.Settings(c.Algorithm, c.Population); err != nil {
		return err
	}
	return config.Validate()
}
