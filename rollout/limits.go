package rollout

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// wariness is what an episode has done to the limits.
type wariness struct {
	// passed says that it has passed one, quiet that its next step has no noise, and rescued that the baseline has taken over.
	passed, quiet, rescued bool
	// excess holds each limit's last, if the request has margins.
	excess []float64
}

// noteExcess takes in what a lane's last step did to the limits.
func (s *stepper) noteExcess(lane int) {
	seat := &s.seats[lane]
	if seat.sums.Safety == nil {
		seat.sums.Safety = s.newSafety()
	}
	seat.passed = s.raisePeaks(seat.sums.Safety, lane) || seat.passed
	near := false
	seat.quiet = false
	for k, lookahead := range seat.Lookahead {
		excess := s.excess(k, lane)
		if len(seat.excess) == k {
			seat.excess = append(seat.excess, excess)
		}
		coming := math.FMA(lookahead, max(excess-seat.excess[k], 0), excess)
		seat.quiet = seat.quiet || seat.Quiet != nil && coming > -seat.Quiet[k]
		near, seat.excess[k] = near || seat.Margins != nil && coming > -seat.Margins[k], excess
	}
	if near && !seat.rescued {
		seat.rescued = true
		seat.sums.Safety.Rescues++
	}
}

// checkMargins says why a task cannot keep a request from its limits, if it cannot.
func checkMargins(spec envs.Spec, request *evolve.Request) error {
	fits := func(values []float64) bool {
		return values == nil || len(values) == len(spec.Limits) && len(values) == len(request.Lookahead)
	}
	switch {
	case !fits(request.Quiet) || !fits(request.Margins) || !fits(request.Lookahead):
		return fmt.Errorf("task %q has %d limits, and each needs a margin and a lookahead", spec.Name, len(spec.Limits))
	case request.Margins != nil && (spec.Baseline == "" || request.Learning != nil):
		return errors.New("only a baseline can take over near a limit, and not from a network that learns as it plays")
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
