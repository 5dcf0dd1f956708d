package experience

import "github.com/evolane/evolane/envs"

// Actions describes an action as networks see it: the continuous values from −1 to 1,
// and then for each choice 1 at the option that was taken and −1 at the others.
type Actions struct {
	Continuous int
	Choices    []Choice
	Masked     bool
}

// Choice is the outputs from First up to End.
type Choice struct{ First, End int }

// ActionsOf describes the actions of a task.
func ActionsOf(space envs.ActionSpace) Actions {
	a := Actions{Continuous: len(space.Low), Masked: space.Masked}
	for _, choice := range space.Choices {
		a.Choices = append(a.Choices, Choice{a.Outputs(), a.Outputs() + choice.Count})
	}
	return a
}

// Outputs returns the number of values.
func (a Actions) Outputs() int {
	if len(a.Choices) == 0 {
		return a.Continuous
	}
	return a.Choices[len(a.Choices)-1].End
}

// encode sets action to what a network's outputs did. Legal is empty if all options are.
func (a Actions) encode(action []float32, outputs []float64, legal []float32) {
	for i := range a.Continuous {
		action[i] = float32(float64(2*outputs[i]) - 1)
	}
	for _, choice := range a.Choices {
		taken := -1
		for i := choice.First; i < choice.End; i++ {
			action[i] = -1
			if (len(legal) == 0 || legal[i] > 0) && (taken < 0 || outputs[i] > outputs[taken]) {
				taken = i
			}
		}
		action[max(taken, choice.First)] = 1
	}
}
