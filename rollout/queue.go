package rollout

import (
	"sync"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// job is a request with its place among the caller's.
type job struct {
	*evolve.Request
	index int
	// crashed holds the steps up to its simulator's last crash, if it asks for those.
	crashed *evolve.Transitions
}

func (j job) episodes() int { return max(1, j.Episodes) }

func (j job) episode(n int) envs.Episode {
	if n == 0 {
		return envs.Episode{Seed: j.Seed, Stage: j.Stage}
	}
	return envs.Episode{Seed: uint64(rng.Key(j.Seed).At(n)), Stage: j.Stage}
}

// conclude turns the sums over a job's episodes into its result.
func (j job) conclude(sums evolve.Result) evolve.Result {
	if sums.Failed || !network.InRange(sums.Fitness) || !network.InRange(sums.Rate) {
		return evolve.Result{Fitness: evolve.FailedFitness, Failed: true, Steps: sums.Steps, Trace: sums.Trace, BadInputs: sums.BadInputs, Safety: sums.Safety, Transitions: j.failure(sums.Transitions)}
	}
	sums.Fitness /= float64(j.episodes())
	sums.Rate /= float64(j.episodes())
	return sums
}

// queue hands the jobs of one call to the cores that work on it.
type queue struct {
	done func(i int, result evolve.Result)
	// width is the most jobs that one core plays at once.
	width int
	// unrolls says that they are unrolls, and not episodes.
	unrolls bool

	mutex sync.Mutex
	jobs  []job
}

func newQueue(requests []evolve.Request, done func(int, evolve.Result)) *queue {
	q := &queue{done: done, width: 1, jobs: make([]job, len(requests))}
	for i := range requests {
		q.jobs[i] = job{Request: &requests[i], index: i}
	}
	return q
}

// take returns up to n jobs. Taking them at once keeps two cores from each
// running half a vector at the end.
func (q *queue) take(n int) []job {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	n = min(n, len(q.jobs))
	taken := q.jobs[:n]
	q.jobs = q.jobs[n:]
	return taken
}

func (q *queue) empty() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return len(q.jobs) == 0
}
