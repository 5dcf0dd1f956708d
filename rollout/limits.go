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
		seat.sums.Safety = &evolve.Safety{Excess: slices.Repeat([]float64{-network.Limit}, len(s.spec.Limits))}
	}
	peaks := seat.sums.Safety.Excess
	for k := range peaks {
		excess := s.excess(k, lane)
		peaks[k], seat.passed = max(peaks[k], excess), seat.passed || excess > 0
	}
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
