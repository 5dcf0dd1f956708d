package rollout

import (
	"errors"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
)

func newLearner(envs.Spec, *evolve.Request) (learner, error) {
	return nil, errors.New("lifetime learning is not available")
}
