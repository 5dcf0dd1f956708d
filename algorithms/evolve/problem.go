package evolve

import "github.com/evolane/evolane/envs"

// Problem is what an algorithm knows of its task.
type Problem struct {
	Inputs, Outputs int
	// Stages is the length of the curriculum, or 0.
	Stages int
	// StepRewards is false for a task that only scores whole episodes.
	StepRewards bool

	// MaxSteps, Actions, Names and Limits are the task's. A batch stores them in its description of that.
	MaxSteps int              `json:"-"`
	Actions  envs.ActionSpace `json:"-"`
	Names    envs.Names       `json:"-"`
	Limits   []envs.Limit     `json:"-"`
	// Idle is [envs.Spec.Idle], and Privileged [envs.Spec.Privileged].
	Idle       []float64 `json:"-"`
	Privileged int       `json:"-"`
	// Baseline says that the task has its user's own controller, for a [Request.Policy].
	Baseline bool `json:"-"`
	// Unpausable says that the task is known to refuse an [Unroll], and StepSeconds is 0 unless it is known. A batch stores neither.
	Unpausable  bool    `json:"-"`
	StepSeconds float64 `json:"-"`
	// Modelled is [envs.Spec.Modelled]. If that is set, Model is the task itself, wherever it has been opened.
	Modelled string    `json:"-"`
	Model    envs.Task `json:"-"`
	// Costly asks for the defaults of a simulator that may be slow, as a user's own is taken to be.
	Costly bool `json:"-"`
}

// ProblemOf returns the problem that a task poses.
func ProblemOf(spec envs.Spec, stepRewards bool) Problem {
	return Problem{
		Inputs: spec.Observations, Outputs: spec.Actions.Outputs(), Stages: len(spec.Stages), StepRewards: stepRewards,
		MaxSteps: spec.MaxSteps, Actions: spec.Actions, Names: spec.Names, Limits: spec.Limits, Baseline: spec.Baseline != "",
		Idle: spec.Idle, Privileged: spec.Privileged, Modelled: spec.Modelled,
	}
}

// Weights counts the links of a network without hidden nodes, and is at least 1.
func (p Problem) Weights() int { return max(1, p.Inputs*p.Outputs) }
