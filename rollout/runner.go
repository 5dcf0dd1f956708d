// Package rollout evaluates genomes on a task. A result depends only on its
// request: not on the lane, the core or the other requests.
package rollout

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
)

// Problem returns what an algorithm needs to know of a task.
func Problem(task envs.Task) evolve.Problem {
	_, stepped := task.(envs.Stepper)
	problem := evolve.ProblemOf(task.Spec(), stepped)
	if pausable, ok := task.(envs.Pausable); ok {
		problem.StepSeconds = pausable.StepSeconds()
	} else {
		problem.Unpausable = true
	}
	if problem.Modelled != "" {
		problem.Model = task
	}
	return problem
}

// Runner evaluates requests on one task. It is safe for concurrent use, and
// keeps its simulators open between calls.
type Runner struct {
	task    envs.Task
	spec    envs.Spec
	pool    *cores.Pool
	options Options
	// parent is set by [Runner.Afresh], and counts this runner's episodes in repeated.
	parent   *Runner
	repeated atomic.Int64

	mutex             sync.Mutex
	idle              []player
	closed            bool
	evaluated, failed int
	lastFailure       error
	retried           Retried
}

// player is an open simulator or judge.
type player interface {
	// width returns how many jobs to play at once, when each core has this share of them.
	width(share int) int
	// play evaluates the jobs that it takes from q until there are none. With an
	// error it returns the unfinished ones, and is of no further use.
	play(watch *watchdog, q *queue) (unfinished []job, err error)
	Close() error
}

// New returns a runner that borrows the pool's idle cores. The pool may be nil.
func New(task envs.Task, pool *cores.Pool, options Options) *Runner {
	return &Runner{task: task, spec: task.Spec(), pool: pool, options: options}
}

// Evaluate answers every request, and calls done as each ends, in any order and
// possibly at the same time. It stops at the first error, also one from done. A
// simulator's failure is a [*SimulatorError]. The caller holds one core.
func (r *Runner) Evaluate(ctx context.Context, requests []evolve.Request, done func(i int, result evolve.Result) error) error {
	_, err := r.EvaluateTimed(ctx, requests, done)
	return err
}

// EvaluateTimed is [Runner.Evaluate], and also returns the time that it took, summed over the cores that it got.
func (r *Runner) EvaluateTimed(ctx context.Context, requests []evolve.Request, done func(i int, result evolve.Result) error) (time.Duration, error) {
	if len(requests) == 0 {
		return 0, nil
	}
	for i := range requests {
		if err := checkRequest(r.task, r.spec, &requests[i]); err != nil {
			return 0, err
		} else if (requests[i].Unroll == nil) != (requests[0].Unroll == nil) {
			return 0, errors.New("a step asks for unrolls or for episodes, and not for both")
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	q := newQueue(requests, func(i int, result evolve.Result) {
		if r.countEvaluation(); r.parent != nil {
			r.parent.repeated.Add(int64(max(1, requests[i].Episodes)))
		}
		if err := done(i, result); err != nil {
			stop(err)
		}
	})
	first, err := r.acquire(ctx)
	if err != nil {
		return 0, err
	}
	if q.unrolls = requests[0].Unroll != nil; !q.unrolls {
		q.width = first.width((len(requests) + r.pool.Size() - 1) / r.pool.Size())
	}
	r.release(first)
	var busy atomic.Int64
	r.pool.Spread((len(requests)+q.width-1)/q.width, func() {
		began := time.Now()
		if err := r.work(ctx, q); err != nil {
			stop(err)
		}
		busy.Add(int64(time.Since(began)))
	})
	return time.Duration(busy.Load()), context.Cause(ctx)
}

// Results is [Runner.Evaluate] for callers that only want the results, in order.
func (r *Runner) Results(ctx context.Context, requests []evolve.Request) ([]evolve.Result, error) {
	results := make([]evolve.Result, len(requests))
	err := r.Evaluate(ctx, requests, func(i int, result evolve.Result) error {
		results[i] = result
		return nil
	})
	return results, err
}

// work empties the queue on one core.
func (r *Runner) work(ctx context.Context, q *queue) error {
	for !q.empty() {
		suspects, err := r.attempt(ctx, q)
		if len(suspects) == 0 && err != nil {
			return err
		}
		if errors.Is(err, envs.ErrUnfit) {
			return &SimulatorError{Task: r.spec.Name, What: "cannot be used", Err: err}
		}
		passing := len(suspects) > 0
		for _, suspect := range suspects {
			passed, err := r.retry(ctx, q, suspect, err, len(suspects) == 1)
			if err != nil {
				return err
			}
			passing = passing && passed
		}
		if passing {
			r.countRetry(err)
		}
	}
	return nil
}

// attempt plays the queue on one simulator. If that fails, suspects are the jobs it was running.
func (r *Runner) attempt(ctx context.Context, q *queue) (suspects []job, err error) {
	p, err := r.acquire(ctx)
	if err != nil {
		return nil, err
	}
	watch := newWatchdog(ctx, r.options.Timeout)
	suspects, err = p.play(watch, q)
	if err = watch.stop(err); err == nil {
		r.release(p)
		return nil, nil
	}
	_ = p.Close() // The first error is the one that explains.
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return suspects, err
}

// acquire returns an idle player, or opens one. A simulator that does not start
// is no controller's fault, so that is an error whatever OnFailure says.
func (r *Runner) acquire(ctx context.Context) (player, error) {
	r.mutex.Lock()
	if n := len(r.idle); n > 0 {
		defer r.mutex.Unlock()
		p := r.idle[n-1]
		r.idle = r.idle[:n-1]
		return p, nil
	}
	r.mutex.Unlock()
	var failure error
	for tries := 1; ; tries++ {
		watch := newWatchdog(ctx, r.options.Timeout)
		var p player
		err := guard(func() (err error) {
			p, err = r.open(watch.ctx)
			return err
		})
		switch err = watch.stop(err); {
		case err == nil:
			if failure != nil {
				r.countRetry(failure)
			}
			return p, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case tries > r.options.Retries:
			return nil, &SimulatorError{Task: r.spec.Name, What: "did not start", Err: err}
		}
		failure = err
	}
}

func (r *Runner) open(ctx context.Context) (player, error) {
	switch task := r.task.(type) {
	case envs.Stepper:
		simulator, err := task.Open(ctx)
		if err != nil {
			return nil, err
		}
		s := newStepper(r.spec, simulator)
		if pausable, ok := task.(envs.Pausable); ok {
			return &unroller{stepper: s, task: pausable}, nil
		}
		return s, nil
	case envs.Scorer:
		judge, err := task.OpenJudge(ctx)
		return &scorer{spec: r.spec, Judge: judge}, err
	}
	return nil, errors.New("the task is neither an envs.Stepper nor an envs.Scorer")
}

func (r *Runner) release(p player) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		_ = p.Close() // Close has returned, so nobody is left to tell.
		return
	}
	r.idle = append(r.idle, p)
}

// Close ends the simulators. Those in use end when their evaluations do.
func (r *Runner) Close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	// A process may take seconds to exit, and there is one for each core.
	var closing sync.WaitGroup
	problems := make([]error, len(r.idle))
	for i, p := range r.idle {
		closing.Go(func() { problems[i] = guard(p.Close) })
	}
	closing.Wait()
	r.idle, r.closed = nil, true
	return errors.Join(problems...)
}
