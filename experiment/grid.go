package experiment

import (
	"slices"
	"strings"
)

// Grid holds a task with each combination of some values of its options.
type Grid struct {
	// Keys are those of the options, such as "options.parameters.mass".
	Keys   []string
	Points []Point
}

// Point is the task with a value for each of its grid's keys, as its user wrote them.
type Point struct {
	Values []string
	Task   TaskDefinition
}

// Labels returns the keys without the two sections that they start with, unless two would then be alike.
func (g Grid) Labels() (labels []string) {
	taken := map[string]bool{}
	for _, key := range g.Keys {
		parts := strings.SplitN(key, ".", 3)
		label := parts[len(parts)-1]
		if taken[label] {
			return g.Keys
		}
		labels, taken[label] = append(labels, label), true
	}
	return labels
}

// Run counts the points in a row that differ only in the last key.
func (g Grid) Run() (n int) {
	others := max(len(g.Keys)-1, 0)
	for n < len(g.Points) && slices.Equal(g.Points[n].Values[:others], g.Points[0].Values[:others]) {
		n++
	}
	return n
}

// Describe returns a point as "mass=48, wanted=340".
func (g Grid) Describe(point int) string {
	pairs := g.Labels()
	described := make([]string, len(pairs))
	for i, label := range pairs {
		described[i] = label + "=" + g.Points[point].Values[i]
	}
	return strings.Join(described, ", ")
}
