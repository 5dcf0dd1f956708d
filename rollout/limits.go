package rollout

import (
	"errors"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// lookahead is the number of steps for which the rise of an excess is taken to go on. A baseline needs some to act.
const lookahead = 2

// noteExcess takes in what a lane's last step did to the limits.
func (s *stepper) noteExcess(lane int) {
	seat := &s.seats[lane]
	if seat.sums.Safety == nil {
		seat.sums.Safety = s.newSafety()
	}
	seat.passed = s.raisePeaks(seat.sums.Safety, lane) || seat.passed
	seat.near = false
	for k, margin := range seat.Margins {
		excess := s.excess(k, lane)
		if len(seat.excess) == k {
			seat.excess = append(seat.excess, excess)
		}
		seat.near = seat.near || math.FMA(lookahead, max(excess-seat.excess[k], 0), excess) > -margin
		seat.excess[k] = excess
	}
}

// checkMargins says why a task's baseline cannot guard a request, if it cannot.
func checkMargins(spec envs.Spec, request *evolve.Request) error {
	if request.Margins != nil && (spec.Baseline == "" || len(request.Margins) != len(spec.Limits) || len(spec.Limits) == 0 || request.Learning != nil) {
		return errors.New("margins need a baseline, one for each of the task's limits, and no lifetime learning")
	}
	return nil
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
