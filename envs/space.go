package envs

// ActionSpace says how a network's outputs, each from 0 to 1, become an action.
// It has either bounds or choices.
type ActionSpace struct {
	// Low and High bound continuous actions: action i is low + (high − low)·output.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`
	// Choices are discrete actions. Each reads Count outputs, and the first largest wins.
	Choices []Choice `json:"choices,omitempty"`
}

// Choice is a discrete action with the values Start to Start+Count−1.
type Choice struct {
	Start int `json:"start"`
	Count int `json:"count"`
}

// Size returns the number of values in an action.
func (s ActionSpace) Size() int { return len(s.Low) + len(s.Choices) }

// Outputs returns the number of network outputs that an action is made from.
func (s ActionSpace) Outputs() int {
	n := len(s.Low)
	for _, choice := range s.Choices {
		n += choice.Count
	}
	return n
}
