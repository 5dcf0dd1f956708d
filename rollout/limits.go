package rollout

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
)

// noteExcess takes in what a lane's last step did to the limits.
func (s *stepper) noteExcess(lane int) {
	seat := &s.seats[lane]
	if seat.sums.Safety == nil {
		seat.sums.Safety = s.newSafety()
	}
	seat.passed = s.raisePeaks(seat.sums.Safety, lane) || seat.passed
}

func (s *stepper) newSafety() *evolve.Safety {
	return &evolve.Safety{Excess: slices.Repeat([]float64{-network.Limit}, len(s.spec.Limits))}
}

// raisePeaks says whether a lane's last step passed a limit.
func (s *stepper) raisePeaks(safety *evolve.Safety, lane int) (passed bool) {
	for k, peak := range safety.Excess {
		excess := s.excess(k, lane)
		safety.Excess[k], passed = max(peak, excess), passed || excess > 0
	}
	return passed
}

// excess returns a finite one, whatever a user's simulator wrote.
func (s *stepper) excess(limit, lane int) float64 {
	excess := s.frame.Excess[limit*s.lanes()+lane]
	if math.IsNaN(excess) {
		return 1
	}
	return min(max(excess, -network.Limit), network.Limit)
}

// countEpisode adds one that has ended to a job's safety.
func (seat *seat) countEpisode() {
	if seat.passed {
		seat.sums.Safety.Violations++
	}
	if seat.steps < seat.maxSteps {
		seat.sums.Safety.EarlyEnds++
	}
}
