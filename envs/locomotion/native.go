// Package locomotion makes a task of a MuJoCo model and some [Rules], on evolane's
// physics or on MuJoCo itself. The built-in robots are in the package below it.
package locomotion

import (
	"slices"
	"sync"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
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
	referee, err := newReferee(anatomyOf(engine), rules, nil)
	if err != nil {
		return nil, err
	}
	return &Robot{referee: referee, engine: engine, source: s}, nil
}

// robotTask is an [envs.Limiter].
type robotTask struct {
	*vectored.Task
	robot *Robot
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

func (t robotTask) WithLimits(limits []envs.Limit) (_ envs.Stepper, err error) {
	limited, spec := *t.robot, t.About
	if limited.referee, err = newReferee(limited.anatomy, limited.rules, limits); err != nil {
		return nil, err
	}
	spec.Limits = limits
	return limited.task(spec), nil
}

// rows says where each part of a kernel's state begins. First comes the public state: the positions, the velocities and the lot.
type rows struct{ memory, mobilities, hints, dice, end int }

func (r *Robot) rows() (at rows) {
	lanes.Record("rows", func(k *lanes.Kernel) {
		engine := r.drawnEngine(r.parametersOf(r.unpack(unknowns(k)(r.lotSize())).settings), nil)
		at.memory = len(r.Home) + r.Velocities + r.lotSize()
		at.mobilities = at.memory + r.memory
		at.hints = at.mobilities + len(r.mobilities(engine))
		at.dice = at.hints + engine.Hints()
		at.end = at.dice + len(r.stepDice)
	})
	return at
}

func (r *Robot) drawnEngine(parameters physics.Parameters, mobilities []lanes.Value) *physics.Engine {
	if len(r.settings) == 0 {
		return r.engine
	}
	return r.engine.With(parameters, mobilities)
}

// mobilities returns those that an episode has to keep.
func (r *Robot) mobilities(engine *physics.Engine) []lanes.Value {
	if engine == r.engine {
		return nil
	}
	return engine.Mobilities()
}

func (r *Robot) task(spec envs.Spec) robotTask {
	at, shown := r.rows(), r.observations+r.privileges
	program := sync.OnceValue(func() *jit.Program {
		return jit.New(vectored.Record("step", func(s vectored.Step) vectored.Outcome { return r.step(s, at) }))
	})
	open := vectored.NewFunction(at.memory+len(r.stepDice), func(in []lanes.Value) []lanes.Value { return r.open(in[:at.memory], in[at.memory:]) })
	task := &vectored.Task{
		About: spec, Public: at.memory, Rows: at.end, Seconds: r.seconds(),
		NewKernel:         func() vectored.Kernel { return vectored.KernelOf(program().NewMachine().Run) },
		NewPortableKernel: func() vectored.Kernel { return vectored.KernelOf(program().NewMachine().Interpret) },
		Start:             r.starter(),
		Enter: func(public []float64) (state, observation []float64) {
			opened := open(r.withDice(public))
			return opened[shown:], opened[:shown]
		},
		Draw:  func(state []float64) []envs.Capsule { return r.draw(state, at) },
		Notes: r.notes(), Doubt: r.doubt(),
	}
	if len(r.stepDice) > 0 {
		task.Prepare = func(state []float64, lane int) {
			luck := &state[(at.memory-1)*lanes.Width+lane]
			*luck++
			r.throw(*luck, state[at.dice*lanes.Width+lane:], lanes.Width)
		}
	}
	return robotTask{task, r}
}

// open records what an episode shows first, and then the state up to the hints.
func (r *Robot) open(public, dice []lanes.Value) []lanes.Value {
	q, v, lot := r.split(public)
	m := r.opening(r.unpack(lot), dice)
	engine := r.drawnEngine(m.parameters, nil)
	m.read = r.reader(engine, physics.Outcome{Positions: q, Velocities: v, Seen: q, SeenVelocities: v, Sensed: q, SensedVelocities: v})
	first := r.verdict(m)
	return slices.Concat(first.observation, first.privileged, public, first.memory, r.mobilities(engine))
}

func (r *Robot) step(s vectored.Step, at rows) vectored.Outcome {
	q, v, lot := r.split(s.State.Get(0, at.memory))
	m := r.opening(r.unpack(lot), nil)
	m.action, m.recall = s.Action.Get(0, r.actions()), func(i int) lanes.Value { return s.State.At(at.memory + i) }
	m.throw = func(i int, _ expression.Die) lanes.Value { return s.State.At(at.dice + i) }
	mobilities := s.State.Get(at.mobilities, at.hints-at.mobilities)
	engine, orders := r.drawnEngine(m.parameters, mobilities), r.order(m)
	next := engine.Advance(s.Kernel, physics.Request{
		Steps: r.rules.FrameSkip, Active: s.Active, Positions: q, Velocities: v, Controls: orders.controls, Pushes: orders.pushes,
		Forces: slices.ContainsFunc(r.fields, r.needsForces),
		Hint:   func(i int) lanes.Mask { return lanes.Const(0).Less(s.State.At(at.hints + i)) },
	})
	m.read, m.action = r.reader(engine, next), s.Action.Get(0, r.actions())
	verdict := r.verdict(m)
	state := slices.Concat(next.Positions, next.Velocities, lot, verdict.memory, mobilities)
	for _, hint := range next.Hints {
		state = append(state, hint.Select(lanes.Const(1), lanes.Value{}))
	}
	return vectored.Outcome{
		State: state, Observation: slices.Concat(verdict.observation, verdict.privileged, verdict.excess),
		Reward: verdict.reward, Ended: verdict.ended,
	}
}
