package catalogue

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/limits"
)

// mostLimits bounds what every evaluation stores, and what a learner must predict.
const mostLimits = 32

// Limit returns a task with some named conditions that must never hold. Its [envs.Spec] has them in order of name.
func Limit(ctx context.Context, task envs.Task, conditions map[string]string) (envs.Task, error) {
	switch {
	case len(conditions) == 0:
		return task, nil
	case len(task.Spec().Limits) > 0:
		return nil, evolve.Refuse("limits", "task %q has limits of its own", task.Spec().Name)
	case len(conditions) > mostLimits:
		return nil, evolve.Refuse("limits", "there may be %d, not %d: join some with ||", mostLimits, len(conditions))
	}
	var named []envs.Limit
	for _, name := range slices.Sorted(maps.Keys(conditions)) {
		if !envs.IsName(name) {
			return nil, evolve.Refuse("limits", "%.80q is no name: that has 1 to 200 bytes on one line", name)
		}
		named = append(named, envs.Limit{Name: name, Condition: conditions[name]})
	}
	var limited envs.Task
	var err error
	switch task := task.(type) {
	case envs.Limiter:
		limited, err = task.WithLimits(named)
	case envs.Stepper:
		limited, err = limits.Wrap(ctx, task, named)
	default:
		err = evolve.Refuse("limits", "task %q scores whole episodes, so it shows no steps to check", task.Spec().Name)
	}
	if fault, ok := errors.AsType[*expression.Error](err); ok {
		return nil, &evolve.SettingError{Key: fault.Key, Reason: fault.Problem.Error()}
	}
	return limited, err
}
