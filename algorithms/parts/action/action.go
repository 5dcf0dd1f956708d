// Package action turns a network's sums into actions, for learners.
//
// A learner sees a continuous value from −1 to 1, and a choice as 1 at the option
// that was taken and −1 at the others. A network that explores has a sum μ for each
// of those, and then a spread s for each continuous value:
//
//	ln σ = −5 + 7·sigmoid(2s),   a = tanh(μ + σ·ε),   ε ~ N(0, 1)
//	ln π(a) = ln N(ε) − ln σ − ln(1 − a²)
//
// That is also what [evolve.Explore] does with a genome's outputs.
package action

import "github.com/evolane/evolane/envs"

//go:generate go run ./gen

// Space describes an action: its continuous values, and then its choices.
type Space struct {
	Continuous int
	Choices    []Choice
	Masked     bool
}

// Choice is the outputs from First up to End.
type Choice struct{ First, End int }

// SpaceOf describes the actions of a task.
func SpaceOf(space envs.ActionSpace) Space {
	a := Space{Continuous: len(space.Low), Masked: space.Masked}
	for _, choice := range space.Choices {
		a.Choices = append(a.Choices, Choice{a.Outputs(), a.Outputs() + choice.Count})
	}
	return a
}

// Outputs returns the number of values.
func (a Space) Outputs() int {
	if len(a.Choices) == 0 {
		return a.Continuous
	}
	return a.Choices[len(a.Choices)-1].End
}

// Encode sets action to what a network's outputs did. Legal is empty if all options are.
func (a Space) Encode(action []float32, outputs []float64, legal []float32) {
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
