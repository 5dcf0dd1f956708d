package rollout

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// checkRequest says why a task cannot answer a request, if it cannot.
func checkRequest(task envs.Task, spec envs.Spec, request *evolve.Request) error {
	_, stepped := task.(envs.Stepper)
	_, pausable := task.(envs.Pausable)
	switch {
	case !pausable && request.Unroll != nil:
		return fmt.Errorf("task %q cannot pause its episodes, so it plays only whole ones", spec.Name)
	case !stepped && (request.Learning != nil || request.Observe || request.Record || request.Explore != nil):
		return fmt.Errorf("task %q scores whole episodes, so it shows no steps to learn from or to scale observations by", spec.Name)
	case !stepped && (request.Trace || request.Watch || request.Accept != nil):
		return fmt.Errorf("task %q scores whole episodes, so it has no steps to trace", spec.Name)
	case request.Trace && request.Episodes > 1:
		return errors.New("a request for a trace is one episode")
	}
	return cmp.Or(control.Fits(request.Genome, spec), checkPolicy(spec, stepped, request), checkRelay(spec, request), checkExplore(spec, request), checkMargins(spec, request))
}

func checkRelay(spec envs.Spec, request *evolve.Request) error {
	if request.Relay == nil {
		return nil
	}
	if !request.Observe || request.Episodes > 1 || request.Learning != nil || request.Explore != nil {
		return errors.New("a relay is one episode that is observed, without learning or exploration")
	}
	for _, g := range request.Relay.Next {
		if err := control.Fits(g, spec); err != nil {
			return err
		}
	}
	return nil
}

func checkExplore(spec envs.Spec, request *evolve.Request) error {
	explore, shape := request.Explore, request.Genome.Shape
	switch outputs := spec.Actions.Outputs(); {
	case explore == nil:
		return nil
	case shape.Wiring != genome.Rectified && request.Policy == "":
		return fmt.Errorf("exploration needs a rectified network, and this one's wiring is %q", shape.Wiring)
	case explore.Deviations && shape.Outputs != 2*outputs:
		return fmt.Errorf("exploration by the network's own deviations needs %d outputs, and it has %d", 2*outputs, shape.Outputs)
	}
	return cmp.Or(
		evolve.Within("explore.scale", explore.Scale, 0, network.Limit),
		evolve.Within("explore.correlation", explore.Correlation, 0, 1),
	)
}
