package rollout

import "github.com/evolane/evolane/envs"

// Task returns the task that the runner evaluates on.
func (r *Runner) Task() envs.Task { return r.task }

// Afresh returns a runner on the caller's core, whose simulator has played nothing yet, and whose
// crashes are errors, never results. One lane on one core is how users ask for a simulator
// that exists only once, so there r's own is closed first.
func (r *Runner) Afresh() *Runner {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.pool.Size() == 1 && len(r.idle) == 1 && r.idle[0].width(2) == 1 {
		_ = guard(r.idle[0].Close) // Its results are in.
		r.idle = nil
	}
	options := r.options
	options.OnFailure, options.Retries = Stop, max(options.Retries, DefaultOptions().Retries)
	fresh := New(r.task, nil, options)
	fresh.parent = r
	return fresh
}

// TakeRepeated returns the episodes that runners from [Runner.Afresh] have played since the last call.
func (r *Runner) TakeRepeated() int { return int(r.repeated.Swap(0)) }
