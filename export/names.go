package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs"
)

// inOwnOrder returns a task's names, with those of an action in the order of its own space.
func inOwnOrder(names envs.Names, places []int) envs.Names {
	ordered := envs.Names{Observations: names.Observations, Actions: slices.Clone(names.Actions)}
	for i, name := range names.Actions {
		ordered.Actions[places[i]] = name
	}
	return ordered
}

var unfitForSymbol = regexp.MustCompile(`[^A-Z0-9]+`)

// symbols spells names for C, in capitals and underscores. One that would be empty or taken gets its index.
func symbols(names []string) []string {
	spelt, taken := make([]string, len(names)), map[string]bool{"": true}
	for i, name := range names {
		symbol := strings.Trim(unfitForSymbol.ReplaceAllString(strings.ToUpper(name), "_"), "_")
		for taken[symbol] {
			symbol = strings.TrimPrefix(fmt.Sprintf("%s_%d", symbol, i), "_")
		}
		spelt[i], taken[symbol] = symbol, true
	}
	return spelt
}

// unitComment ends a line of C. The quotes keep a last backslash or trigraph from joining the next line to it.
func unitComment(unit string) string {
	if unit == "" {
		return ""
	}
	return fmt.Sprintf(" // in %+q", strings.ReplaceAll(unit, "??", "? ?"))
}

// quoted writes names as literals of Go and Python, in ASCII.
func quoted(indent string, names []string) string {
	return list(indent, names, func(name string) string { return fmt.Sprintf("%+q", strings.ToValidUTF8(name, "?")) })
}
