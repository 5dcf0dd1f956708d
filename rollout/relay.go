package rollout

// beginLeg notes the state from which a relay's next network plays.
func (s *stepper) beginLeg(lane int) {
	observed := s.seats[lane].sums.Observed
	observed.Rewards = append(observed.Rewards, 0)
	s.noteState(lane)
}

func (s *stepper) noteState(lane int) {
	observed, state := s.seats[lane].sums.Observed, make([]float32, s.spec.Observations)
	for i, x := range s.observe(lane) {
		state[i] = float32(min(max(x, -1e38), 1e38))
	}
	observed.States = append(observed.States, state)
}

// relay credits a step's reward to its leg, and hands over if the leg is done and a whole one remains.
func (s *stepper) relay(lane int, truncated bool) {
	seat := &s.seats[lane]
	rewards := seat.sums.Observed.Rewards
	legs := len(rewards)
	rewards[legs-1] += s.frame.Reward[lane]
	switch leg := seat.Relay.Leg; {
	case s.frame.Terminated[lane]:
	case truncated:
		if legs > 1 {
			s.noteState(lane)
		}
	case seat.steps == legs*leg && seat.steps+leg <= seat.maxSteps && legs <= len(seat.Relay.Next):
		s.bank.Load(lane, seat.Player(legs))
		s.beginLeg(lane)
	}
}
