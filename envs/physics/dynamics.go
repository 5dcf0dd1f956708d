package physics

import (
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// link holds the equations of motion of a degree of freedom, and of the bodies
// that it is the last to carry.
type link struct {
	// The bodies need the force inertia·a + bias, where a is the part of their
	// acceleration that comes from the joints' accelerations.
	inertia spatial.Inertia
	bias    spatial.Six
	// The joint gives the force effort − armature·(its acceleration).
	armature, effort lanes.Value
}

// inertias returns the links with their inertias, and no forces.
func (e *Engine) inertias(t *tree) []link {
	links := make([]link, len(t.dofs))
	for i, b := range t.bodies {
		switch {
		case b.dof == none:
		case b.pose == e.atHome.bodies[i].pose:
			// A root never leaves its pose in its frame, so its inertia need not be found in each pass.
			links[b.dof].inertia = e.homeInertias[b.dof]
		default:
			links[b.dof].inertia = e.addBody(links[b.dof].inertia, t, i)
		}
	}
	e.eachDof(func(i int, j joint) { links[i].armature = j.armature })
	return links
}

func (e *Engine) eachDof(visit func(i int, j joint)) {
	for _, j := range e.joints {
		for i := range j.Type.Velocities() {
			visit(j.v+i, j)
		}
	}
}

// onlyIf returns x, or 0 if it is switched off.
func onlyIf(on bool, x lanes.Value) lanes.Value {
	if on {
		return x
	}
	return lanes.Value{}
}

// Push is a force through a body's centre of mass and a torque, on the world's axes: a row of MuJoCo's xfrc_applied.
type Push struct {
	Body          int
	Force, Torque spatial.Vec
}

func (e *Engine) addPushes(t *tree, links []link, pushes []Push) {
	for _, p := range pushes {
		if b := t.bodies[p.Body]; b.dof != none {
			push := spatial.Join(b.frame.fromWorld(p.Torque), spatial.Vec{}).AddForce(b.frame.fromWorld(p.Force), e.centre(t, p.Body).position)
			links[b.dof].bias = links[b.dof].bias.AddScaled(push, lanes.Const(-1))
		}
	}
}

// dynamics returns the links with every force but those of pushes and constraints.
func (e *Engine) dynamics(t *tree, q, motors []lanes.Value, tendons []line) []link {
	links := e.inertias(t)
	e.eachDof(func(i int, j joint) {
		d, l := t.dofs[i], &links[i]
		l.bias = l.inertia.Apply(d.acceleration).AddForceRate(d.velocity, l.inertia.Apply(d.velocity))
		l.effort = motors[i].Sub(d.rate.Mul(onlyIf(e.model.Damped, j.damping))).Sub(q[j.q].Plus(-j.Rest).Scale(j.Stiffness))
	})
	for i, tendon := range e.tendons {
		force := tendon.spring(t, tendons[i])
		for dof, x := range tendons[i].jacobian {
			links[dof].effort = links[dof].effort.Add(x.Mul(force))
		}
	}
	if e.model.Fluid.Drags() {
		e.addDrag(t, links)
	}
	return links
}
