package envs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const longestName = 200

// Names says what each value of an observation and of an action means. Either list may be empty.
type Names struct {
	Observations []string `json:"observations,omitempty"`
	// Actions is in the order of [Frame.Action].
	Actions []string `json:"actions,omitempty"`
	// Units maps some of those names to a unit, such as "K".
	Units map[string]string `json:"units,omitempty"`
}

// IsZero says that nothing is named.
func (n Names) IsZero() bool { return len(n.Observations)+len(n.Actions) == 0 }

// OrNumbers fills an empty list with the numbers from 0, given how many values each has.
func (n Names) OrNumbers(observations, actions int) Names {
	fill := func(names []string, count int) []string {
		for i := len(names); i < count; i++ {
			names = append(names, strconv.Itoa(i))
		}
		return names
	}
	n.Observations, n.Actions = fill(n.Observations, observations), fill(n.Actions, actions)
	return n
}

// Unit returns that of an observation or action, or of the number "info.NAME" of the same name. It is empty if none is known.
func (n Names) Unit(name string) string { return n.Units[strings.TrimPrefix(name, "info.")] }

// CheckNames says why the task's names do not fit it, if they do not.
func (s Spec) CheckNames() error {
	if err := checkNames("observations", s.Names.Observations, s.Observations); err != nil {
		return err
	}
	return checkNames("actions", s.Names.Actions, s.Actions.Size())
}

// IsName says whether a value can have this name.
func IsName(name string) bool {
	return name != "" && len(name) <= longestName && !strings.ContainsFunc(name, unicode.IsControl)
}

func checkNames(role string, names []string, values int) error {
	if len(names) != 0 && len(names) != values {
		return fmt.Errorf("the %s have %d values and %d names", role, values, len(names))
	}
	sorted := slices.Sorted(slices.Values(names))
	for i, name := range sorted {
		if !IsName(name) {
			return fmt.Errorf("%.80q is no name for one of the %s: that has 1 to %d bytes on one line", name, role, longestName)
		}
		if i > 0 && name == sorted[i-1] {
			return fmt.Errorf("two of the %s have the name %q", role, name)
		}
	}
	return nil
}
