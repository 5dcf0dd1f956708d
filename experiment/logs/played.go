package logs

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/sheet"
)

// played returns a game as an episode of a task, without rewards.
func (g segment) played(spec envs.Spec) *evolve.Transitions {
	t, n := &evolve.Transitions{Rewards: make([]float64, len(g)-1)}, spec.Observations
	for step, row := range g {
		t.Observations = append(t.Observations, row[:n]...)
		for i := 0; i < len(spec.Actions.Low) && step < len(g)-1; i++ {
			low, high := spec.Actions.Low[i], spec.Actions.High[i]
			t.Outputs = append(t.Outputs, min(max((row[n+i]-low)/(high-low), 0), 1))
		}
	}
	return t
}

// compile returns a sheet that gives a step's reward, and then the excess of each limit.
func compile(plan sheet.Plan, reward string) (*sheet.Sheet, error) {
	plan.Step = []sheet.Formula{{Key: "reward", Text: reward}}
	s, err := plan.Compile()
	if fault, ok := errors.AsType[*expression.Error](err); ok && strings.Contains(fault.Problem.Error(), "unknown name") {
		fault.Problem = fmt.Errorf("%w (a column counts only if it is in the observation or the action)", fault.Problem)
	}
	return s, err
}

// judge returns an episode's rewards and excesses, by a sheet that has the observation and then the action as its variables.
func judge(t *evolve.Transitions, spec envs.Spec, s *sheet.Sheet) (rewards, excess []float64, err error) {
	n, space, episode := spec.Observations, spec.Actions, s.Begin(0)
	for row := range t.Steps() + 1 {
		values := slices.Clone(t.Observations[row*n:][:n])
		for i, output := range t.Outputs[max(row-1, 0)*len(space.Low):][:len(space.Low)] {
			values = append(values, math.FMA(space.High[i]-space.Low[i], output, space.Low[i]))
		}
		results := episode.Next(values)
		if row == 0 {
			continue
		}
		if slices.ContainsFunc(results, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
			return nil, nil, fmt.Errorf("the reward or a limit is no finite number where the observation and the action are %.6g", values)
		}
		rewards, excess = append(rewards, results[0]), append(excess, results[1:]...)
	}
	return rewards, excess, nil
}
