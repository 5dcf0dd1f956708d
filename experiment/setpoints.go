package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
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
	names := p.Names.OrNumbers(p.Inputs, 0).Observations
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

// In returns the measurement and the set point at each step of a trace, as they were before that step's action.
func (l Loop) In(t *evolve.Trace) (measured, wanted []float64, err error) {
	measured, err = seriesIn(t, l.Measurement)
	if err == nil {
		wanted, err = seriesIn(t, l.SetPoint)
	}
	return measured, wanted, err
}

func seriesIn(t *evolve.Trace, name string) ([]float64, error) {
	var known []string
	for _, s := range t.Observations {
		if known = append(known, s.Name); s.Name == name {
			return s.Values, nil
		}
	}
	for _, s := range t.Info {
		if known = append(known, "info."+s.Name); "info."+s.Name == name {
			return beforeEachStep(s.Values), nil
		}
	}
	return nil, fmt.Errorf("set_points: the episode has no %.80q%s. It has %.80q", name, spelling.Hint(name, known), known[:min(len(known), 40)])
}

// beforeEachStep shifts a series of info, which follows its step. A gap takes the value before it, or else the first.
func beforeEachStep(after []float64) []float64 {
	before, last := make([]float64, len(after)), 0.0
	if first := slices.IndexFunc(after, network.InRange); first >= 0 {
		last = after[first]
	}
	for step, x := range after {
		if before[step] = last; network.InRange(x) {
			last = x
		}
	}
	return before
}
