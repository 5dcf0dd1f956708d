package experiment

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/internal/text/spelling"
)

// SetPoints maps each measurement to its set point. Both are observations, by
// name or else by number, or are "info." and the name of a number in the simulator's info.
type SetPoints map[string]string

// Loop is a measurement and its set point.
type Loop struct{ Measurement, SetPoint string }

// Loops returns the pairs in order of name.
func (s SetPoints) Loops() (loops []Loop) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		loops = append(loops, Loop{name, s[name]})
	}
	return loops
}

// Check says why the pairs do not fit a task. Only an episode can show what its info holds.
func (s SetPoints) Check(p evolve.Problem) error {
	if len(s) == 0 {
		return nil
	}
	if !p.StepRewards {
		return evolve.Refuse("set_points", "the task scores whole episodes, so it shows no steps")
	}
	names := p.Names.Observations
	for i := len(names); i < p.Inputs; i++ {
		names = append(names, strconv.Itoa(i))
	}
	for _, loop := range s.Loops() {
		if loop.Measurement == loop.SetPoint {
			return evolve.Refuse("set_points", "%.80q cannot be its own set point", loop.SetPoint)
		}
		for _, name := range []string{loop.Measurement, loop.SetPoint} {
			if !slices.Contains(names, name) && !strings.HasPrefix(name, "info.") {
				return evolve.Refuse("set_points", "%.80q is no observation%s. Those are %.80q, and a number in the simulator's info is written info.NAME",
					name, spelling.Hint(name, names), names[:min(len(names), 40)])
			}
		}
	}
	return nil
}
