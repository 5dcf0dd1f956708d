package control

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs"
)

// Differences says how a task's observations and actions differ from those that
// the controller was made for, in phrases for a message. It is empty if they do not.
func (c Controller) Differences(task envs.Spec) (differences []string) {
	add := func(format string, values ...any) { differences = append(differences, fmt.Sprintf(format, values...)) }
	own, theirs := c.Spec.Actions, task.Actions
	if c.Spec.Observations != task.Observations {
		add("the network reads %d observations, and the task gives %d", c.Spec.Observations, task.Observations)
	}
	if len(own.Low) != len(theirs.Low) || len(own.Choices) != len(theirs.Choices) {
		add("the network has %d continuous and %d discrete actions, and the task %d and %d", len(own.Low), len(own.Choices), len(theirs.Low), len(theirs.Choices))
	} else if ranges, wanted := actionRanges(own), actionRanges(theirs); !slices.Equal(ranges, wanted) {
		var differing []int
		for i := range ranges {
			if ranges[i] != wanted[i] {
				differing = append(differing, i)
			}
		}
		add("action %d runs %s in the network, and %s in the task", differing[0], ranges[differing[0]], wanted[differing[0]])
		if len(differing) > 1 {
			add("in all, %d of the %d actions have other bounds", len(differing), len(ranges))
		}
	}
	if a, b := c.Spec.Layouts, task.Layouts; a != nil && b != nil {
		if own, theirs := outline(a.Observation), outline(b.Observation); own != theirs {
			add("an observation is %s in the network, and %s in the task", own, theirs)
		}
		if own, theirs := outline(a.Action), outline(b.Action); own != theirs {
			add("an action is %s in the network, and %s in the task", own, theirs)
		}
	}
	return differences
}

func actionRanges(space envs.ActionSpace) (ranges []string) {
	for i, low := range space.Low {
		// Gymnasium rounds bounds to float32, and adding 0 drops the sign of a zero.
		ranges = append(ranges, fmt.Sprintf("from %g to %g", float32(low)+0, float32(space.High[i])+0))
	}
	for _, choice := range space.Choices {
		ranges = append(ranges, fmt.Sprintf("from %d to %d", choice.Start, choice.Start+choice.Count-1))
	}
	return ranges
}

// outline gives a layout's names and shapes on one line, such as {"at": numbers[2], "gear": choices[]}.
func outline(l envs.Layout) string {
	if len(l.Parts) == 0 {
		return fmt.Sprint(l.Kind, l.Shape)
	}
	parts := make([]string, len(l.Parts))
	for i, part := range l.Parts {
		if parts[i] = outline(part); i < len(l.Keys) {
			parts[i] = fmt.Sprintf("%q: %s", l.Keys[i], parts[i])
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

var errLayoutOfActions = errors.New("the layout of an action does not fit the actions")

// ActionPlaces returns where each value of an action goes in the order of the
// task's own space. Within evolane, the continuous ones all come first.
func (c Controller) ActionPlaces() ([]int, error) {
	spec, size := c.Spec, c.Spec.Actions.Size()
	var numbers, choices []int
	place := func(list *[]int, count int) {
		for range count {
			*list = append(*list, len(numbers)+len(choices))
		}
	}
	if spec.Layouts == nil {
		place(&numbers, size)
		return numbers, nil
	}
	var walk func(l envs.Layout)
	walk = func(l envs.Layout) {
		switch {
		case len(numbers)+len(choices) > size:
		case l.Kind == "numbers":
			place(&numbers, elements(l.Shape, size+1))
		case l.Kind == "choices":
			place(&choices, elements(l.Shape, size+1))
		default:
			for _, part := range l.Parts {
				walk(part)
			}
		}
	}
	if walk(spec.Layouts.Action); len(numbers) != len(spec.Actions.Low) || len(choices) != len(spec.Actions.Choices) {
		return nil, errLayoutOfActions
	}
	return append(numbers, choices...), nil
}

// elements returns the size of an array, or most if it is larger.
func elements(shape []int, most int) int {
	n := 1
	for _, length := range shape {
		n = min(n*min(max(length, 0), most), most)
	}
	return n
}
