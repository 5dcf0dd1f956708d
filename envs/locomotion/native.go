// Package locomotion makes a task of a MuJoCo model and some [Rules], on evolane's
// physics or on MuJoCo itself. The built-in robots are in the package below it.
package locomotion

import (
	"fmt"
	"slices"
	"sync"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/envs/mjcf"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/jit"
)

// Robot is a model with its rules, on evolane's physics.
type Robot struct {
	*referee
	engine *physics.Engine
	source Source
	// File, if set, names the model in a refusal to evolve on it.
	File string
}

// Load compiles the XML of a model.
func Load(xml string, rules Rules) (*Robot, error) { return Source{XML: xml}.Load(rules) }

// Load compiles a model that may include other files.
func (s Source) Load(rules Rules) (*Robot, error) { return s.load(mjcf.Load, rules) }

func (s Source) load(compile func(string, mjcf.ReadFunc) (physics.Model, error), rules Rules) (*Robot, error) {
	model, err := compile(s.XML, func(path string) (string, error) {
		content, err := s.read(path)
		return string(content), err
	})
	if err != nil {
		return nil, err
	}
	engine, err := physics.New(model)
	if err != nil {
		return nil, err
	}
	referee, err := newReferee(anatomyOf(engine), rules)
	if err != nil {
		return nil, err
	}
	return &Robot{referee: referee, engine: engine, source: s}, nil
}

// Task returns the task, which is compiled when its first simulator opens.
func (r *Robot) Task(name string) envs.Task {
	task := r.task(r.spec(name, r.engine.MotorLengths(r.startPose())))
	task.Earlier = func() (envs.Task, error) {
		legacy, err := r.source.load(mjcf.LoadLegacy, r.rules)
		if err != nil {
			return nil, err
		}
		return legacy.PlainTask(name), nil
	}
	return task
}

// PlainTask is [Robot.Task] in version 1, which is as good for a robot with only motors.
func (r *Robot) PlainTask(name string) envs.Task { return r.task(r.plainSpec(name, r.Actuators)) }

// task has as its public state the positions, the velocities and the episode's draws.
// The kernel's goes on with the rules' memory and the engine's hints.
func (r *Robot) task(spec envs.Spec) *vectored.Task {
	program := sync.OnceValue(func() *jit.Program { return jit.New(vectored.Record("step", r.step)) })
	open := vectored.NewFunction(r.public(), r.open)
	return &vectored.Task{
		About: spec, Public: r.public(), Rows: r.public() + r.memory + r.engine.Hints(), Seconds: r.seconds(),
		NewKernel:         func() vectored.Kernel { return vectored.KernelOf(program().NewMachine().Run) },
		NewPortableKernel: func() vectored.Kernel { return vectored.KernelOf(program().NewMachine().Interpret) },
		Start:             r.starter(),
		Enter: func(public []float64) (state, observation []float64) {
			opened := open(public)
			return opened[r.observations:], opened[:r.observations]
		},
		Draw: r.draw, Notes: r.notes(), Doubt: r.doubt(),
	}
}

func (r *Robot) doubt() error {
	err := r.engine.Undecided()
	if err != nil && r.File != "" {
		return fmt.Errorf("%s: %w", r.File, err)
	}
	return err
}

func (r *Robot) notes() []string {
	notes := slices.Clone(r.engine.Model().Notes)
	if i := slices.IndexFunc(r.Keyframes, func(k keyframe) bool { return k.Name != "" }); i >= 0 && r.rules.Start.Keyframe == "" {
		notes = append(notes, fmt.Sprintf("episodes start at qpos0: to start at the model's keyframe, set options.start.keyframe to %q", r.Keyframes[i].Name))
	}
	return notes
}

func (r *Robot) public() int { return len(r.Home) + r.Velocities + r.draws }

func (r *Robot) split(public []lanes.Value) (q, v, draws []lanes.Value) {
	return public[:len(r.Home)], public[len(r.Home):][:r.Velocities], public[len(r.Home)+r.Velocities:]
}

// open records an episode's first observation, and then the state up to the hints.
func (r *Robot) open(public []lanes.Value) []lanes.Value {
	q, v, draws := r.split(public)
	still := physics.Outcome{Positions: q, Velocities: v, Seen: q, SeenVelocities: v, Sensed: q, SensedVelocities: v}
	first := rehearsed(r.judge(r.opening(r.reader(still), draws)))
	return slices.Concat(first.observation, public, first.memory)
}

func (r *Robot) step(s vectored.Step) vectored.Outcome {
	q, v, draws := r.split(s.State.Get(0, r.public()))
	next := r.engine.Advance(s.Kernel, physics.Request{
		Steps: r.rules.FrameSkip, Active: s.Active, Positions: q, Velocities: v, Controls: s.Action.Get(0, len(r.Actuators)),
		Forces: slices.ContainsFunc(r.fields, r.needsForces),
		Hint:   func(i int) lanes.Mask { return lanes.Const(0).Less(s.State.At(r.public() + r.memory + i)) },
	})
	verdict := rehearsed(r.judge(moment{
		read: r.reader(next), action: s.Action.Get(0, len(r.Actuators)), draw: r.unpack(draws),
		recall: func(i int) lanes.Value { return s.State.At(r.public() + i) },
	}))
	state := slices.Concat(next.Positions, next.Velocities, draws, verdict.memory)
	for _, hint := range next.Hints {
		state = append(state, hint.Select(lanes.Const(1), lanes.Value{}))
	}
	return vectored.Outcome{State: state, Observation: verdict.observation, Reward: verdict.reward, Ended: verdict.ended}
}

func (r *Robot) draw(public []float64) []envs.Capsule {
	var parts []envs.Capsule
	followed := false
	for _, shape := range r.engine.Shapes(public[:len(r.Home)]) {
		part := envs.Capsule{From: shape.From, To: shape.To, Radius: shape.Radius}
		if !shape.Moves {
			part.Role = envs.Fixed
		} else if !followed {
			part.Role, followed = envs.Body, true
		}
		parts = append(parts, part)
	}
	return parts
}
