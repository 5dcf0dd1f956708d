// Package envs defines what a task is. The packages below it hold the built-in
// tasks and the bridges to outside simulators. None of them knows an algorithm.
package envs

import "context"

// Task is a problem that controllers are evolved for. It is immutable and safe
// for concurrent use, and is either a [Stepper] or a [Scorer].
type Task interface {
	Spec() Spec
}

// Stepper is a task that is controlled one step at a time.
type Stepper interface {
	Task
	// Open starts a simulator, which one goroutine uses for many episodes.
	Open(ctx context.Context) (Simulator, error)
}

// Scorer is a task that takes a whole network and returns its fitness.
type Scorer interface {
	Task
	// OpenJudge starts a judge, which one goroutine uses for many episodes.
	OpenJudge(ctx context.Context) (Judge, error)
}

// Sourced is a task that is made of its user's files. A batch records them, and notices an edit.
type Sourced interface {
	Task
	// Folder returns where the simulator runs.
	Folder() string
	// Files returns those that its simulators are known to have loaded. A path
	// has slashes, and starts from Folder unless it is absolute.
	Files() []string
}

// Revised is a task that an earlier release ran in another way.
type Revised interface {
	Task
	// As returns the task in the way that gave a stored description, or else as it is.
	As(stored Spec) Task
}

// Judge runs whole episodes.
type Judge interface {
	// Score runs one episode of a network in the exported JSON format, or of [Spec.Baseline] if that is nil.
	Score(ctx context.Context, network []byte, episode Episode) (fitness float64, steps int, err error)
	Close() error
}

// Spec describes a task.
type Spec struct {
	Name string `json:"name"`
	// Version rises whenever the same seed and actions would give other bits.
	Version      int         `json:"version"`
	Observations int         `json:"observations"`
	Actions      ActionSpace `json:"actions"`
	// Privileged counts further values that a learner's critic may see, and a controller never does.
	Privileged int `json:"privileged,omitempty"`
	// Layouts is nil if observations and actions are flat.
	Layouts *Layouts `json:"layouts,omitempty"`
	// MaxSteps cuts an episode off. The caller counts the steps.
	MaxSteps int `json:"max_steps"`
	// Rate names what [Frame.Rate] measures, such as "success_rate". Empty if nothing.
	Rate string `json:"rate,omitempty"`
	// Stages holds a figure for each stage of a curriculum, easiest first.
	Stages []float64 `json:"stages,omitempty"`
	// Software maps what an outside simulator is made of to its version.
	Software map[string]string `json:"software,omitempty"`
	// Baseline names the user's own controller, if the task has one: see [Adviser].
	Baseline string `json:"baseline,omitempty"`
	// Modelled is set if the task is only a model of recorded data. It says so, and how good the model is, to a reader of the scores.
	Modelled string `json:"modelled,omitempty"`
	// Rewarded lists the observations that the reward may read, if that is known. A batch does not store it.
	Rewarded []int `json:"-"`
	// Idle is the action that does nothing. If it is nil, each value is the allowed one nearest to 0.
	Idle []float64 `json:"idle,omitempty"`
	// Threshold, if set, is the mean score from which the task counts as solved.
	Threshold *float64 `json:"threshold,omitempty"`
	Names     Names    `json:"names,omitzero"`
	// Limits lines up with [Frame.Excess].
	Limits []Limit `json:"limits,omitempty"`
}

// Episode is everything that an episode depends on besides the controller.
type Episode struct {
	Seed uint64
	// Stage indexes [Spec.Stages].
	Stage int
}
