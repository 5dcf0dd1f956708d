package rollout

import (
	"fmt"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// policyState is what a fixed policy keeps through one episode.
type policyState struct {
	random rng.Stream
	// noise is nil without exploration.
	noise *explorer
}

func newPolicyState(request *evolve.Request, outputs int, episode envs.Episode) *policyState {
	p := &policyState{random: rng.Key(episode.Seed).For("pilot").Stream()}
	if request.Explore != nil {
		p.noise = newExplorer(*request.Explore, outputs, episode)
	}
	return p
}

// steer sets a lane's outputs to those of its fixed policy, or to those of a baseline that has taken over.
func (s *stepper) steer(watch *watchdog, lane int, outputs []float64) error {
	seat, space := &s.seats[lane], s.spec.Actions
	own := make([]float64, space.Outputs())
	policy := seat.Policy
	if seat.rescued {
		// It starts afresh. Had it watched another's steps, its integral would have wound up, maybe toward the limit.
		policy = evolve.Baseline
	}
	switch policy {
	case evolve.Baseline:
		if err := s.advise(watch, lane, own); err != nil {
			return err
		}
	case evolve.Random:
		for i := range own {
			own[i] = seat.policy.random.Uniform(0, 1)
		}
	case evolve.Idle:
		idle := make([]float64, space.Size())
		copy(idle, s.spec.Idle)
		outputsNear(own, space, idle)
	}
	noise := make([]float64, len(own))
	if !seat.rescued && !seat.quiet && seat.policy.noise != nil {
		seat.policy.noise.disturb(noise)
	}
	for i, y := range own {
		outputs[i*s.lanes()+lane] = min(max(math.FMA(0.5, noise[i], y), 0), 1)
	}
	return nil
}

// advise sets some outputs to those of the baseline's action in a lane.
func (s *stepper) advise(watch *watchdog, lane int, outputs []float64) error {
	action, err := envs.Advise(watch.call(), s.Simulator, lane)
	if err != nil {
		return err
	}
	space := s.spec.Actions
	if len(action) != space.Size() || slices.ContainsFunc(action, math.IsNaN) {
		return fmt.Errorf("%w: an action is %d numbers, and the baseline's is %.200s", envs.ErrUnfit, space.Size(), fmt.Sprint(action))
	}
	outputsNear(outputs, space, action)
	return nil
}

// outputsNear is the inverse of act. An option's output falls with its distance from the wanted one.
func outputsNear(outputs []float64, space envs.ActionSpace, action []float64) {
	for i, low := range space.Low {
		if high := space.High[i]; high > low {
			outputs[i] = (min(max(action[i], low), high) - low) / (high - low)
		}
	}
	outputs = outputs[len(space.Low):]
	for i, choice := range space.Choices {
		wanted := min(max(action[len(space.Low)+i]-float64(choice.Start), 0), float64(choice.Count-1))
		for k := range choice.Count {
			outputs[k] = 1 / math.FMA(100, math.Abs(float64(k)-wanted), 1)
		}
		outputs = outputs[choice.Count:]
	}
}

func checkPolicy(spec envs.Spec, stepped bool, request *evolve.Request) error {
	switch policy := request.Policy; {
	case policy == "":
		return nil
	case policy == evolve.Baseline && spec.Baseline == "":
		return fmt.Errorf("task %q has no baseline", spec.Name)
	case policy != evolve.Baseline && (!stepped || policy != evolve.Random && policy != evolve.Idle):
		return fmt.Errorf("task %q has no %.40q controller", spec.Name, policy)
	case request.Learning != nil || request.Relay != nil || request.Explore != nil && request.Explore.Deviations:
		return fmt.Errorf("the %s controller has no weights to learn, no relay and no deviations", policy)
	}
	return nil
}
