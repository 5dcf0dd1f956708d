package rollout

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// stepper plays jobs in the lanes of a simulator, and refills a lane as its job ends.
type stepper struct {
	envs.Simulator
	spec  envs.Spec
	frame *envs.Frame
	bank  *network.Bank
	seats []seat
	// busy counts the active lanes, and attended those that learn or observe.
	busy, attended int
	// spoiled marks the lanes with an observation out of range.
	spoiled []bool
	// onAct and onStep, if set, see the frame before and after each step.
	onAct, onStep func()

	observation []float64
}

// seat is a job's progress in its lane.
type seat struct {
	job
	learner *learner
	// played counts the finished episodes, and steps and reward are the current one's.
	played, steps int
	reward        float64
	sums          evolve.Result
}

func (s *seat) attended() bool { return s.Learning != nil || s.Observe }

func newStepper(spec envs.Spec, simulator envs.Simulator) *stepper {
	frame := simulator.Frame()
	clear(frame.Active)
	return &stepper{
		Simulator: simulator, spec: spec, frame: frame,
		bank:  network.NewBank(frame.Lanes, spec.Observations, spec.Actions.Outputs()),
		seats: make([]seat, frame.Lanes), spoiled: make([]bool, frame.Lanes),
	}
}

func (s *stepper) lanes() int { return s.frame.Lanes }

func (s *stepper) width(share int) int {
	if s.frame.Sequential {
		// Below a few lanes, the round trips would cost more than further cores gain.
		return min(s.lanes(), max(share, 4))
	}
	return s.lanes()
}

func (s *stepper) play(watch *watchdog, q *queue) (unfinished []job, err error) {
	err = guard(func() error {
		for more := true; ; {
			if err := context.Cause(watch.ctx); err != nil {
				return err
			}
			if more && s.busy < q.width {
				jobs := q.take(q.width - s.busy)
				more = len(jobs) > 0
				if err := s.fill(watch, q, jobs); err != nil {
					return err
				}
				continue
			}
			if s.busy == 0 {
				return nil
			}
			if err := s.step(watch, q); err != nil {
				return err
			}
		}
	})
	for lane, active := range s.frame.Active {
		if active {
			unfinished = append(unfinished, s.seats[lane].job)
		}
	}
	return unfinished, err
}

// fill seats all jobs before it starts any, so that a failure loses none.
func (s *stepper) fill(watch *watchdog, q *queue, jobs []job) (err error) {
	lanes := make([]int, len(jobs))
	for i, j := range jobs {
		lanes[i] = slices.Index(s.frame.Active, false)
		s.frame.Active[lanes[i]], s.seats[lanes[i]] = true, seat{job: j}
		s.busy++
	}
	for _, lane := range lanes {
		seat := &s.seats[lane]
		if seat.attended() {
			s.attended++
		}
		if n := s.spec.Observations; seat.Observe {
			seat.sums.Observed = &evolve.Observed{Sum: make([]float64, n), Squares: make([]float64, n)}
		}
		if seat.Learning == nil {
			s.bank.Load(lane, seat.Genome)
		} else if seat.learner, err = newLearner(s.spec, seat.Request); err != nil {
			return err
		}
		if err := s.begin(watch, q, lane); err != nil {
			return err
		}
	}
	return nil
}

// begin starts a lane's next episode.
func (s *stepper) begin(watch *watchdog, q *queue, lane int) error {
	seat := &s.seats[lane]
	episode := seat.episode(seat.played)
	seat.steps, seat.reward = 0, 0
	s.bank.Reset(lane)
	if seat.learner != nil {
		seat.learner.begin(episode)
	}
	if err := s.Reset(watch.call(), lane, episode); err != nil {
		return err
	}
	if !network.AllInRange(s.observe(lane)) {
		seat.sums.Failed = true
		s.finish(q, lane)
	}
	return nil
}

func (s *stepper) step(watch *watchdog, q *queue) error {
	frame := s.frame
	outputs := s.bank.Step(frame.Observation)
	if s.attended > 0 {
		s.attend(outputs)
	}
	act(s.spec.Actions, outputs, frame)
	if s.onAct != nil {
		s.onAct()
	}
	if err := s.Step(watch.call()); err != nil {
		return err
	}
	if s.onStep != nil {
		s.onStep()
	}
	s.markSpoiled()
	for lane, active := range frame.Active {
		if !active {
			continue
		}
		seat := &s.seats[lane]
		seat.steps++
		seat.reward += frame.Reward[lane]
		failed := s.spoiled[lane] || !network.InRange(seat.reward)
		boundary := frame.Boundary != nil && frame.Boundary[lane]
		if boundary {
			s.bank.Reset(lane)
		}
		if seat.learner != nil && !failed {
			seat.learner.learn(frame, lane, s.observe(lane))
		}
		truncated := seat.steps >= s.spec.MaxSteps || frame.Truncated != nil && frame.Truncated[lane]
		if failed || truncated || frame.Terminated[lane] {
			if err := s.end(watch, q, lane, failed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *stepper) markSpoiled() {
	clear(s.spoiled)
	for row := range slices.Chunk(s.frame.Observation, s.lanes()) {
		for lane, x := range row {
			if !network.InRange(x) {
				s.spoiled[lane] = true
			}
		}
	}
}

// attend does the work of the lanes that observe or learn, before a step.
func (s *stepper) attend(outputs []float64) {
	for lane, active := range s.frame.Active {
		seat := &s.seats[lane]
		if !active || !seat.attended() {
			continue
		}
		observation := s.observe(lane)
		if observed := seat.sums.Observed; observed != nil {
			observed.Count++
			for i, x := range observation {
				observed.Sum[i] += x
				observed.Squares[i] += float64(x * x)
			}
		}
		if seat.learner != nil {
			for i, y := range seat.learner.Act(observation) {
				outputs[i*s.lanes()+lane] = y
			}
		}
	}
}

// end closes a lane's episode, and goes on to the next or finishes the job.
func (s *stepper) end(watch *watchdog, q *queue, lane int, failed bool) error {
	seat := &s.seats[lane]
	seat.played++
	seat.sums.Fitness += seat.reward
	seat.sums.Steps += seat.steps
	seat.sums.Failed = failed
	if s.frame.Rate != nil {
		seat.sums.Rate += s.frame.Rate[lane]
	}
	if !failed && seat.played < seat.episodes() {
		return s.begin(watch, q, lane)
	}
	s.finish(q, lane)
	return nil
}

func (s *stepper) finish(q *queue, lane int) {
	finished := s.seats[lane]
	s.seats[lane], s.frame.Active[lane] = seat{}, false
	s.bank.Load(lane, nil)
	s.busy--
	if finished.attended() {
		s.attended--
	}
	if finished.learner != nil {
		finished.sums.Learned = finished.learner.Values()
		finished.sums.Failed = finished.sums.Failed || !network.AllInRange(finished.sums.Learned)
	}
	q.done(finished.index, finished.conclude(finished.sums))
}

// observe returns a lane's observation, which is valid until the next call.
func (s *stepper) observe(lane int) []float64 {
	s.observation = column(s.observation, s.frame.Observation, s.lanes(), lane)
	return s.observation
}
