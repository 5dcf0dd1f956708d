package envs

// Pausable is a task whose episodes can be put aside, and taken up again in any of its simulators.
// It runs in this process and repeats itself, so a batch neither checks it nor stores its steps.
type Pausable interface {
	Stepper
	// StepSeconds returns the length of a step.
	StepSeconds() float64
	// State returns the memory of one of the task's simulators itself, for the caller to save or overwrite
	// between steps. It holds all that the lanes remember, besides the frame.
	State(Simulator) []float64
}
