package catalogue

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
)

// mostLimits bounds what every evaluation stores, and what a learner must predict.
const mostLimits = 32

// limit gives a task the conditions of its definition, in order of name.
func limit(_ context.Context, task envs.Task, conditions map[string]string) (envs.Task, error) {
	if len(conditions) > mostLimits {
		return nil, evolve.Refuse("limits", "there may be %d, not %d: join some with ||", mostLimits, len(conditions))
	}
	var limits []envs.Limit
	for _, name := range slices.Sorted(maps.Keys(conditions)) {
		if !envs.IsName(name) {
			return nil, evolve.Refuse("limits", "%.80q is no name: that has 1 to 200 bytes on one line", name)
		}
		limits = append(limits, envs.Limit{Name: name, Condition: conditions[name]})
	}
	var limited envs.Task
	var err error
	switch task := task.(type) {
	case envs.Limiter:
		limited, err = task.WithLimits(limits)
	default:
		err = evolve.Refuse("limits", "task %q scores whole episodes, so it shows no steps to check", task.Spec().Name)
	}
	if fault, ok := errors.AsType[*expression.Error](err); ok {
		return nil, &evolve.SettingError{Key: fault.Key, Reason: fault.Problem.Error()}
	}
	return limited, err
}
