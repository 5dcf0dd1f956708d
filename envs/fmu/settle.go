package fmu

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	// mostChange is what halving the internal step may change of any output. See [change].
	mostChange = 0.0025
	// mostHalved is the most internal steps that halving makes of a step.
	mostHalved = 1024
	probes     = 3
)

// Settle tries the FMU, and returns the options with those filled in that were left to it.
// A batch stores them, so this is done once. A probe may take as long as the limit.
func (t *Task) Settle(ctx context.Context, limit time.Duration) (options any, notes []string, err error) {
	o := t.options
	if o.InternalStep != 0 && o.EpisodesPerProcess != 0 {
		return o, nil, nil
	}
	e, err := t.open()
	if err != nil {
		return nil, nil, err
	}
	defer e.Close()
	b := &bench{environment: e, limit: limit}
	if o.EpisodesPerProcess == 0 {
		err = b.tryProcess(ctx)
	}
	if o.InternalStep == 0 && err == nil {
		o.InternalStep, err = b.halve(ctx)
	}
	// An FMU that failed with the longer step has not shown yet what an episode leaves behind.
	if err == nil && o.EpisodesPerProcess == 0 && e.lifetime > 1 && b.failed {
		e.stop()
		e.substeps = o.internalSteps()
		err = b.tryProcess(ctx)
	}
	o.EpisodesPerProcess = e.lifetime
	return o, b.notes, err
}

// bench tries an FMU.
type bench struct {
	*environment
	limit time.Duration
	notes []string
	// failed says that some probe has.
	failed bool
}

func (b *bench) note(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

// run plays some probes.
func (b *bench) run(ctx context.Context, seeds ...uint64) (traces []trace, err error) {
	for _, seed := range seeds {
		ctx, cancel := ctx, func() {}
		if b.limit > 0 {
			ctx, cancel = context.WithTimeoutCause(ctx, b.limit, fmt.Errorf("the FMU took more than %v for a trial episode (simulator.timeout)", b.limit))
		}
		t, err := b.probe(ctx, seed)
		if cancel(); err != nil {
			return nil, err
		}
		traces, b.failed = append(traces, t), b.failed || t.failure != nil
	}
	return traces, nil
}

// tryProcess gives each episode a process of its own, if a probe goes otherwise after others.
func (b *bench) tryProcess(ctx context.Context) error {
	shared, err := b.run(ctx, 1, 2, 1)
	if err != nil || shared[0].equals(shared[2]) && (shared[0].failure != nil || shared[1].failure == nil) {
		return err
	}
	b.lifetime = 1
	alone, err := b.run(ctx, 1, 2)
	if err != nil {
		return err
	}
	failsOnlyShared := alone[1].failure == nil && shared[1].failure != nil
	if failsOnlyShared || alone[0].equals(shared[0]) && !alone[0].equals(shared[2]) {
		b.note("an episode of the FMU disturbs the next, so each gets a process of its own, which is slower (options.episodes_per_process)")
	} else {
		b.lifetime = defaultEpisodesPerProcess // It is noisy, or fails, wherever it runs.
	}
	return nil
}

// halve returns the longest internal step, of the step and its halves, that halving changes little.
func (b *bench) halve(ctx context.Context) (float64, error) {
	coarse, err := b.runWith(ctx, 1)
	first := coarse
	var last change
	for n := 1; n <= mostHalved && err == nil; n *= 2 {
		var fine []trace
		if fine, err = b.runWith(ctx, 2*n); err != nil {
			break
		}
		step := b.plant.Step / float64(n)
		if last = largestChange(b.outputs, coarse, fine); last.share <= mostChange {
			if n > 1 {
				b.note("the FMU's internal step was shortened to %g s, where halving it changes no output by more than %.2g%% of its range (options.internal_step)", step, 100*mostChange)
			}
			return step, nil
		}
		if failureOf(coarse) == nil && !slices.ContainsFunc(fine, func(t trace) bool { return t.rows != nil }) {
			b.note("the FMU refuses a step of %g s, so its internal step of %g s is unchecked (options.internal_step)", step/2, step)
			return step, nil
		}
		coarse = fine
	}
	if err != nil {
		return 0, err
	}
	if failure := cmp.Or(failureOf(first), failureOf(coarse)); failure != nil && last.output == "" {
		return 0, fmt.Errorf("the FMU fails under random actions with every internal step tried. If it needs a certain one, set options.internal_step: %w", failure)
	}
	return 0, refuse("internal_step", "halving it still changes %.60q by %.2g%% of its range at %g s. If the FMU is noisy or chaotic, set it yourself. "+
		"If it is stiff, export it with a solver of variable step, or for model exchange", last.output, 100*last.share, b.plant.Step/mostHalved)
}

// runWith plays the probes with some internal steps. One that fails in a used process is tried again in a new one.
func (b *bench) runWith(ctx context.Context, substeps int) (traces []trace, err error) {
	b.substeps = substeps
	for seed := range uint64(probes) {
		t, err := b.run(ctx, seed)
		if err == nil && t[0].failure != nil && t[0].worn {
			b.stop()
			t, err = b.run(ctx, seed)
		}
		if err != nil {
			return nil, err
		}
		traces = append(traces, t...)
	}
	return traces, nil
}

func failureOf(traces []trace) (first error) {
	for _, t := range traces {
		first = cmp.Or(first, t.failure)
	}
	return first
}
