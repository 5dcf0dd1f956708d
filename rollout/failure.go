package rollout

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/internal/text/clip"
)

// failureSample is the least number of evaluations that a failure rate is taken
// over, so that an early crash or two do not stop a run.
const failureSample = 20

// SimulatorError is a failure that has had its retries.
type SimulatorError struct {
	Task, What string
	Err        error
}

func (e *SimulatorError) Error() string {
	return fmt.Sprintf("the simulator of %q %s: %v", e.Task, e.What, clip.Error(e.Err))
}

func (e *SimulatorError) Unwrap() error { return e.Err }

// Retried counts the failures of a simulator that did not come back on a retry.
type Retried struct {
	Count int
	// Last is the newest of those failures.
	Last error
}

func (r Retried) String() string {
	return fmt.Sprintf("the simulator failed and then succeeded on a retry (%d so far); the last failure: %v", r.Count, r.Last)
}

// Retried returns the retries that have succeeded.
func (r *Runner) Retried() Retried {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.retried
}

// LastFailure returns why the last evaluation that crashed for good did so, or nil.
func (r *Runner) LastFailure() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.lastFailure
}

func (r *Runner) countRetry(cause error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.retried = Retried{r.retried.Count + 1, clip.Error(cause)}
}

// retry runs a job alone after its simulator failed with cause. That failure
// counts against the job only if it was alone then too.
func (r *Runner) retry(ctx context.Context, q *queue, j job, cause error, wasAlone bool) (passed bool, _ error) {
	failures := 0
	if wasAlone {
		failures++
	}
	for ; failures <= r.options.Retries; failures++ {
		suspects, err := r.attempt(ctx, &queue{jobs: []job{j}, done: q.done, width: 1, unrolls: q.unrolls})
		if len(suspects) == 0 {
			return err == nil, err
		}
		cause, j = err, suspects[0]
	}
	if r.options.OnFailure != Worst {
		what := fmt.Sprintf("failed %d times on one evaluation (simulator.on_failure=worst would go on)", failures)
		return false, &SimulatorError{Task: r.spec.Name, What: what, Err: cause}
	}
	if err := r.countFailure(cause); err != nil {
		return false, err
	}
	q.done(j.index, evolve.Result{Fitness: evolve.FailedFitness, Failed: true, Transitions: j.crashed})
	return false, nil
}

func (r *Runner) countEvaluation() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.evaluated++
}

func (r *Runner) countFailure(cause error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.failed++
	r.lastFailure = clip.Error(cause)
	if float64(r.failed) <= r.options.MaxFailureRate*float64(max(r.evaluated+1, failureSample)) {
		return nil
	}
	what := fmt.Sprintf("failed in %d of %d evaluations, more than simulator.max_failure_rate %g allows", r.failed, r.evaluated+1, r.options.MaxFailureRate)
	return &SimulatorError{Task: r.spec.Name, What: what, Err: cause}
}

// guard turns a panic in a user's simulator into an error.
func guard(call func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	return call()
}
