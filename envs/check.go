package envs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// maxDimension bounds observations and network outputs. A first generation links every pair.
const maxDimension = 1 << 16

// Check says what is wrong with the description of a user's task, if anything.
func (s Spec) Check() error {
	if s.Observations < 1 || s.Observations > maxDimension {
		return fmt.Errorf("the task has %d observations, and needs from 1 to %d", s.Observations, maxDimension)
	}
	if s.MaxSteps < 1 {
		return fmt.Errorf("the task's step limit is %d, and must be at least 1", s.MaxSteps)
	}
	if s.Idle != nil && (len(s.Idle) != s.Actions.Size() || slices.ContainsFunc(s.Idle, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) })) {
		return fmt.Errorf("an action is %d finite numbers, and the idle one is %.200s", s.Actions.Size(), fmt.Sprint(s.Idle))
	}
	return cmp.Or(s.Actions.Check(), s.CheckNames())
}

// Check says why outputs cannot be mapped to these actions, if they cannot.
func (s ActionSpace) Check() error {
	if len(s.Low) != len(s.High) {
		return fmt.Errorf("the actions have %d lower and %d upper bounds", len(s.Low), len(s.High))
	}
	if s.Size() == 0 {
		return errors.New("the actions have neither bounds nor choices")
	}
	for i, low := range s.Low {
		if width := s.High[i] - low; !(width >= 0 && width < math.MaxFloat32) {
			return fmt.Errorf("action %d is unbounded or empty: it runs from %g to %g", i, low, s.High[i])
		}
	}
	for i, choice := range s.Choices {
		if choice.Count < 1 || choice.Count > maxDimension || choice.Start < -1<<30 || choice.Start > 1<<30 {
			return fmt.Errorf("action %d has %d values from %d, and needs 1 to %d values that start within ±2³⁰", i, choice.Count, choice.Start, maxDimension)
		}
	}
	if s.Outputs() > maxDimension {
		return fmt.Errorf("the actions need %d network outputs, and the limit is %d", s.Outputs(), maxDimension)
	}
	return nil
}
