package rollout

import (
	"context"
	"fmt"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// mostSteps bounds what a judge may claim for an episode, so that a trial's sum cannot overflow.
const mostSteps int64 = 10_000_000_000

// scorer plays jobs on a judge, which takes whole networks.
type scorer struct {
	envs.Judge
	spec envs.Spec
}

func (s *scorer) width(int) int { return 1 }

func (s *scorer) play(watch *watchdog, q *queue) ([]job, error) {
	for jobs := q.take(1); len(jobs) > 0; jobs = q.take(1) {
		var sums evolve.Result
		if err := guard(func() error { return s.score(watch, jobs[0], &sums) }); err != nil {
			return jobs, err
		}
		q.done(jobs[0].index, jobs[0].conclude(sums))
	}
	return nil, nil
}

func (s *scorer) score(watch *watchdog, j job, sums *evolve.Result) error {
	controller, err := control.Controller{Genome: j.Genome, Spec: s.spec}.MarshalJSON()
	if err != nil {
		return err
	}
	if j.Policy == evolve.Baseline {
		controller = nil
	}
	for n := 0; n < j.episodes() && network.InRange(sums.Fitness); n++ {
		if err := context.Cause(watch.ctx); err != nil {
			return err
		}
		fitness, steps, err := s.Score(watch.call(), controller, j.episode(n))
		if err != nil {
			return err
		}
		if steps < 0 || int64(steps) > mostSteps {
			return fmt.Errorf(`"steps" is %d, and an episode has from 0 to %d`, steps, mostSteps)
		}
		sums.Fitness += fitness
		sums.Steps += steps
	}
	return nil
}
