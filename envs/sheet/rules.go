package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs"
)

// Rules make a task of named numbers. They are keys of that task's options.
type Rules struct {
	Observation []string          `json:"observation" help:"expressions of what the controller sees, one number each"`
	Reward      string            `json:"reward" help:"expression of a step's reward"`
	End         string            `json:"end,omitempty" help:"expression that ends an episode when it is true"`
	Draw        map[string]string `json:"draw,omitempty" help:"named expressions that are drawn once for each episode, such as {wanted: 'uniform(305, 330)'}"`
	Define      map[string]string `json:"define,omitempty" help:"named expressions that the others can use"`
}

// Plan returns the plan of the rules. A task may append formulas of its own.
func (r Rules) Plan(variables []string, seconds float64) (Plan, error) {
	if len(r.Observation) == 0 || r.Reward == "" {
		return Plan{}, errors.New("the task needs an observation and a reward")
	}
	p := Plan{Variables: variables, Seconds: seconds, Draw: r.Draw, Define: r.Define}
	for i, text := range r.Observation {
		p.Step = append(p.Step, Formula{fmt.Sprintf("observation[%d]", i), text})
	}
	p.Step = append(p.Step, Formula{"reward", r.Reward}, Formula{"end", cmp.Or(r.End, "0")})
	return p, nil
}

// Names returns a name for each value of the observation: its expression, if that can be one.
func (r Rules) Names() (names []string) {
	for i, text := range r.Observation {
		name := strings.Join(strings.Fields(text), " ")
		if !envs.IsName(name) || slices.Contains(names, name) {
			name = fmt.Sprintf("observation[%d]", i)
		}
		names = append(names, name)
	}
	return names
}

// Outcome reads a moment's results, and returns the rest: those of the formulas that were appended.
func (r Rules) Outcome(results []float64) (outcome envs.Outcome, rest []float64) {
	n := len(r.Observation)
	return envs.Outcome{Observation: results[:n:n], Reward: results[n], Terminated: Holds(results[n+1])}, results[n+2:]
}
