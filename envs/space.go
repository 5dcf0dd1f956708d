package envs

// ActionSpace says how a network's outputs, each from 0 to 1, become an action.
// If it has both bounds and choices, the continuous values come first.
type ActionSpace struct {
	// Low and High bound continuous actions: action i is low + (high − low)·output.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`
	// Choices are discrete actions. Each reads Count outputs, and the first largest wins.
	Choices []Choice `json:"choices,omitempty"`
	// Masked says that the task forbids some choices at each step, through [Frame.Legal].
	Masked bool `json:"masked,omitempty"`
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

// Layout says how a flat list of numbers nests in a Gymnasium space.
type Layout struct {
	// Kind is "numbers", "choices", "tuple" or "dict".
	Kind string `json:"kind"`
	// Shape is that of an array of numbers or choices, and empty for a single one.
	Shape []int `json:"shape,omitempty"`
	// Type is NumPy's name for the type of an array in an action, such as "float32".
	Type string `json:"type,omitempty"`
	// Choices has an entry for each element. In an observation, each becomes a one-hot run of inputs.
	Choices []Choice `json:"choices,omitempty"`
	// Parts are the members of a tuple or dict in order, and Keys the dict's names for them.
	Parts []Layout `json:"parts,omitempty"`
	Keys  []string `json:"keys,omitempty"`
}

// Layouts holds the layouts of a task's two spaces.
type Layouts struct {
	Observation Layout `json:"observation"`
	Action      Layout `json:"action"`
}
