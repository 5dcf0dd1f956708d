package rollout

import (
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// stepper plays jobs in the lanes of a simulator, and refills a lane as its job ends.
type stepper struct {
	envs.Simulator
	spec  envs.Spec
	frame *envs.Frame
	bank  *network.Bank
	// learners takes the bank's place in the lanes that learn.
	learners *learners
	seats    []seat
	// busy counts the active lanes, and observing those that sum their observations.
	busy, observing int
	// attended lists the lanes with a fixed policy, a trace, a watch or a guard.
	attended []int
	// spoiled marks the lanes with an observation out of range.
	spoiled []bool
	// onAct and onStep, if set, see the frame before and after each step.
	onAct, onStep func()

	observation, guarded []float64
}

// seat is a job's progress in its lane.
type seat struct {
	job
	// played counts the finished episodes, and steps and reward are the current one's.
	played, steps int
	maxSteps      int
	reward        float64
	wariness
	sums   evolve.Result
	guard  *inputGuard
	policy *policyState
}

func newStepper(spec envs.Spec, simulator envs.Simulator) *stepper {
	frame := simulator.Frame()
	clear(frame.Active)
	return &stepper{
		Simulator: simulator, spec: spec, frame: frame,
		bank:     network.NewBank(frame.Lanes, spec.Observations, spec.Actions.Outputs()),
		learners: newLearners(spec, frame),
		seats:    make([]seat, frame.Lanes), spoiled: make([]bool, frame.Lanes),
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
func (s *stepper) fill(watch *watchdog, q *queue, jobs []job) error {
	lanes := make([]int, len(jobs))
	for i, j := range jobs {
		lanes[i] = slices.Index(s.frame.Active, false)
		s.frame.Active[lanes[i]], s.seats[lanes[i]] = true, seat{job: j, maxSteps: min(cmp.Or(j.MaxSteps, s.spec.MaxSteps), s.spec.MaxSteps)}
		s.busy++
	}
	for _, lane := range lanes {
		seat := &s.seats[lane]
		if n := s.spec.Observations; seat.Observe {
			s.observing++
			seat.sums.Observed = &evolve.Observed{Sum: make([]float64, n), Squares: make([]float64, n)}
		}
		if seat.Trace {
			seat.sums.Trace = newTrace(s.spec)
		}
		if seat.Watch {
			seat.sums.Seen = &envs.Ranges{}
		}
		if seat.Trace || seat.Policy != "" || seat.Watch || seat.Accept != nil || seat.Margins != nil {
			s.attended = append(s.attended, lane)
		}
		if seat.Learning == nil && seat.Genome.Shape.Wiring == genome.Rectified && !network.GenomeInRange(seat.Genome) {
			// Gradients can diverge, and the simulator must not see what comes of that.
			seat.sums.Failed = true
			s.finish(q, lane)
			continue
		}
		if seat.Learning == nil {
			s.bank.Load(lane, seat.Genome)
		} else if err := s.learners.load(lane, seat.Request); err != nil {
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
	seat.steps, seat.reward, seat.wariness = 0, 0, wariness{}
	if seat.Record {
		seat.sums.Transitions = &evolve.Transitions{}
	}
	s.bank.Reset(lane)
	if seat.Accept != nil && seat.Policy == "" {
		seat.guard = newInputGuard(seat.Accept, seat.Genome)
	}
	if seat.Learning != nil {
		s.learners.begin(lane, episode)
	}
	if seat.Policy != "" {
		seat.policy = newPolicyState(seat.Request, s.spec.Actions.Outputs(), episode)
	} else if seat.Explore != nil {
		noise := newExplorer(*seat.Explore, s.spec.Actions.Outputs(), episode)
		s.bank.Disturb(lane, func(sums []float64) {
			if !seat.quiet {
				noise.disturb(sums)
			}
		})
	}
	if err := s.Reset(watch.call(), lane, episode); err != nil {
		return err
	}
	if !network.AllInRange(s.observe(lane)) {
		seat.sums.Failed = true
		s.finish(q, lane)
		return nil
	}
	if seat.Relay != nil {
		s.beginLeg(lane)
	}
	if seat.Record {
		s.recordState(lane)
	}
	return nil
}

func (s *stepper) step(watch *watchdog, q *queue) error {
	frame := s.frame
	outputs := s.bank.Step(s.readings())
	s.learners.act(outputs)
	if s.observing > 0 {
		s.sumObservations()
	}
	if err := guard(func() error { return s.apply(watch, outputs) }); err != nil {
		s.recordCrash(outputs)
		return err
	}
	s.learners.learn()
	s.markSpoiled()
	for lane, active := range frame.Active {
		if !active {
			continue
		}
		seat := &s.seats[lane]
		seat.steps++
		seat.reward += frame.Reward[lane]
		if frame.Excess != nil {
			s.noteExcess(lane)
		}
		failed := s.spoiled[lane] || !network.InRange(seat.reward)
		if seat.Record && !s.recordStep(lane, outputs) {
			failed = true
		}
		boundary := frame.Boundary != nil && frame.Boundary[lane]
		if boundary {
			s.bank.Reset(lane)
		}
		truncated := seat.steps >= seat.maxSteps || frame.Truncated != nil && frame.Truncated[lane]
		if seat.Relay != nil && !failed {
			s.relay(lane, truncated)
		}
		if failed || truncated || frame.Terminated[lane] {
			if err := s.end(watch, q, lane, failed); err != nil {
				return err
			}
		}
	}
	return nil
}

// apply steps the simulator with the networks' outputs, or with those of a lane's fixed policy.
func (s *stepper) apply(watch *watchdog, outputs []float64) error {
	for _, lane := range s.attended {
		if seat := &s.seats[lane]; seat.policy == nil && !seat.rescued {
			continue
		}
		if err := s.steer(watch, lane, outputs); err != nil {
			return err
		}
	}
	act(s.spec.Actions, outputs, s.frame)
	for _, lane := range s.attended {
		if t := s.seats[lane].sums.Trace; t != nil {
			s.traceAction(lane, t)
		}
	}
	if s.onAct != nil {
		s.onAct()
	}
	if err := s.Step(watch.call()); err != nil {
		return err
	}
	if s.onStep != nil {
		s.onStep()
	}
	for _, lane := range s.attended {
		if t := s.seats[lane].sums.Trace; t != nil {
			if err := s.traceOutcome(watch, lane, t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *stepper) markSpoiled() {
	if clear(s.spoiled); network.AllInRange(s.frame.Observation) {
		return
	}
	for row := range slices.Chunk(s.frame.Observation, s.lanes()) {
		for lane, x := range row {
			if !network.InRange(x) {
				s.spoiled[lane] = true
			}
		}
	}
}

func (s *stepper) sumObservations() {
	for lane := range s.seats {
		if observed := s.seats[lane].sums.Observed; observed != nil {
			observed.Count++
			for i, x := range s.observe(lane) {
				observed.Sum[i] += x
				observed.Squares[i] += float64(x * x)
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
	if s.frame.Excess != nil {
		seat.countEpisode()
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
	s.attended = slices.DeleteFunc(s.attended, func(other int) bool { return other == lane })
	if finished.Observe {
		s.observing--
	}
	if finished.Learning != nil {
		finished.sums.Learned = s.learners.unload(lane)
	}
	q.done(finished.index, finished.conclude(finished.sums))
}

// observe returns a lane's observation, which is valid until the next call.
func (s *stepper) observe(lane int) []float64 {
	s.observation = column(s.observation, s.frame.Observation, s.lanes(), lane)
	return s.observation
}
