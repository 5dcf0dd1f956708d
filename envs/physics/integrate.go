package physics

import (
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Request asks for some steps under fixed controls and pushes.
type Request struct {
	Steps                           int
	Positions, Velocities, Controls []lanes.Value
	Pushes                          []Push
	// Active holds in the lanes whose outcome counts. The others meet no constraint, to save time.
	Active lanes.Mask
	// Hint returns one of the hints of an earlier outcome, or false.
	Hint func(i int) lanes.Mask
	// Forces asks for those of [Outcome.Forces] that take work to find.
	Forces bool
}

// Outcome is a robot's state after some steps.
type Outcome struct {
	Positions, Velocities []lanes.Value
	// Seen and SeenVelocities are the state of the last forward pass, which MuJoCo's
	// derived quantities, such as a body's place, still show.
	Seen, SeenVelocities []lanes.Value
	// Forces are those of that pass.
	Forces Forces
	// Sensed and SensedVelocities are the state at the start of the last step, which MuJoCo's sensors show.
	Sensed, SensedVelocities []lanes.Value
	// Hints says which constraints were active. It only speeds up the next step.
	Hints []lanes.Mask
}

// Hints returns the length of [Outcome.Hints].
func (e *Engine) Hints() (n int) {
	lanes.Record("hints", func(k *lanes.Kernel) {
		n = len(e.newSolver(k, lanes.Mask{}, func(int) lanes.Mask { return lanes.Mask{} }).flags)
	})
	return n
}

// motion is a robot's state while a kernel is recorded.
type motion struct {
	*solver
	q, v, seenQ, seenV stash
	drive              drive
	pushes             []Push
	// gauge is nil unless forces are asked for.
	gauge *gauge
}

// Advance records some steps.
func (e *Engine) Advance(k *lanes.Kernel, r Request) Outcome {
	m := motion{
		solver: e.newSolver(k, r.Active, r.Hint), drive: e.newDrive(r.Controls), pushes: r.Pushes,
		q: stashed(k, r.Positions), v: stashed(k, r.Velocities),
		seenQ: newStash(k, len(r.Positions)), seenV: newStash(k, len(r.Velocities)),
	}
	step, passes := m.euler, r.Steps
	if e.model.Integrator == RK4 {
		step, passes = m.rungeKutta, stages*r.Steps
	}
	if r.Forces {
		m.gauge = e.newGauge(k, passes)
	}
	sensedQ, sensedV := newStash(k, len(r.Positions)), newStash(k, len(r.Velocities))
	k.For(lanes.Index(0), lanes.Index(r.Steps), 1, func(lanes.Int) {
		sensedQ.set(m.q.get()...)
		sensedV.set(m.v.get()...)
		step()
	})
	outcome := Outcome{
		Positions: m.q.get(), Velocities: m.v.get(), Seen: m.seenQ.get(), SeenVelocities: m.seenV.get(),
		Sensed: sensedQ.get(), SensedVelocities: sensedV.get(),
	}
	if r.Forces {
		outcome.Forces = m.gauge.read()
	}
	outcome.Forces.Pushes, outcome.Forces.Touches = r.Pushes, m.touches()
	for _, flag := range m.flags {
		outcome.Hints = append(outcome.Hints, flag.Get())
	}
	return outcome
}

// pass is one forward pass at the present state.
func (m *motion) pass() (*tree, []lanes.Value) {
	q, v := m.q.get(), m.v.get()
	m.seenQ.set(q...)
	m.seenV.set(v...)
	t := m.kinematics(q, v)
	tendons := m.stretch(t, q)
	motors := m.actuate(m.drive, t, q, tendons)
	links := m.dynamics(t, q, motors, tendons)
	m.addPushes(t, links, m.pushes)
	m.prepare(t, q, v, links, tendons)
	a := m.solve(t, links)
	if m.gauge != nil {
		m.gauge.measure(m.solver, t, motors, a)
	}
	return t, a
}

func (m *motion) euler() {
	h := lanes.Const(m.model.Timestep)
	t, a := m.pass()

	// With damping D, (M + hD)⁻¹·M·a is a − (M + hD)⁻¹·hD·a.
	links := m.inertias(t)
	m.eachDof(func(i int, j joint) {
		damping := h.Mul(m.drive.damping[i].Add(onlyIf(m.model.ImplicitDamping, j.damping)))
		links[i].armature, links[i].effort = links[i].armature.Add(damping), a[i].Mul(damping)
	})
	correction, _ := t.accelerate(links)
	a = addScaled(a, correction, lanes.Const(-1))

	v := addScaled(m.v.get(), m.inWorld(t, a), h)
	m.q.set(m.displace(m.normalized(m.q.get()), v, h)...)
	m.v.set(v...)
}

// stages is the number of forward passes in a Runge-Kutta step.
const stages = 4

func (m *motion) rungeKutta() {
	h := m.model.Timestep
	q0, v0 := m.normalized(m.q.get()), m.v.get()
	zeros := make([]lanes.Value, len(v0))
	meanV, meanA, stage := stashed(m.k, zeros), stashed(m.k, zeros), m.k.Cell()
	stage.Set(lanes.Value{})

	// The stages are a loop, so that the forward pass is in the program once.
	m.k.For(lanes.Index(0), lanes.Index(stages), 1, func(lanes.Int) {
		t, a := m.pass()
		n := stage.Get()
		last := lanes.Const(2).Less(n)
		weight := last.Or(n.Less(lanes.Const(1))).Select(lanes.Const(1.0/6), lanes.Const(1.0/3))
		time := n.Less(lanes.Const(2)).Select(lanes.Const(h/2), lanes.Const(h))
		stage.Set(n.Plus(1))

		// slope adds a stage to the mean, and returns what the next state advances by.
		slope := func(mean stash, x []lanes.Value) []lanes.Value {
			for i := range x {
				sum := mean[i].Get().Add(x[i].Mul(weight))
				mean[i].Set(sum)
				x[i] = last.Select(sum, x[i])
			}
			return x
		}
		m.q.set(m.displace(q0, slope(meanV, m.v.get()), time)...)
		m.v.set(addScaled(v0, slope(meanA, m.inWorld(t, a)), time)...)
	})
}

func addScaled(a, b []lanes.Value, s lanes.Value) []lanes.Value {
	sum := make([]lanes.Value, len(a))
	for i := range a {
		sum[i] = a[i].Add(b[i].Mul(s))
	}
	return sum
}

// inWorld turns the linear acceleration of each free joint onto the world's axes.
func (e *Engine) inWorld(t *tree, a []lanes.Value) []lanes.Value {
	a = slices.Clone(a)
	for i, b := range t.bodies {
		if joints := e.model.Bodies[i].Joints; len(joints) > 0 && joints[0].Type == Free {
			linear := a[b.dof-5:][:3]
			turned := b.frame.axes.Apply(spatial.Vec(linear))
			copy(linear, turned[:])
		}
	}
	return a
}

// normalized returns q with quaternions of length 1.
func (e *Engine) normalized(q []lanes.Value) []lanes.Value {
	q = slices.Clone(q)
	for _, j := range e.joints {
		if j.Type == Free {
			unit := spatial.Quat(q[j.q+3:]).Unit()
			copy(q[j.q+3:], unit[:])
		}
	}
	return q
}

// displace returns the positions after some time at the velocities v.
func (e *Engine) displace(q, v []lanes.Value, time lanes.Value) []lanes.Value {
	var moved []lanes.Value
	for _, j := range e.joints {
		if j.Type != Free {
			moved = append(moved, q[j.q].Add(v[j.v].Mul(time)))
			continue
		}
		spin := spatial.Vec(v[j.v+3:])
		speed := spin.Dot(spin).Sqrt()
		axis := spin.Times(lanes.Const(1).Div(lanes.Const(tiny).Max(speed)))
		turned := spatial.Quat(q[j.q+3:]).Mul(spatial.Turn(axis, speed.Mul(time)))
		moved = slices.Concat(moved, addScaled(q[j.q:][:3], v[j.v:], time), turned[:])
	}
	return moved
}
