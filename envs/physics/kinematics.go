package physics

import (
	"math"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// none is the degree of freedom of what does not move.
const none = -1

// tiny is what counts as zero in a length or a divisor, as in MuJoCo.
const tiny = 1e-15

// frame is the inertial frame in which one tree of bodies is computed. For the
// instant it sits on the tree's root and drifts along with it, and under a free
// joint it has the root's axes too, which makes much of the tree constant.
type frame struct {
	// origin and axes place it in the world.
	origin spatial.Vec
	axes   spatial.Mat
	// drift is its velocity, on its own axes.
	drift spatial.Vec
}

type pose struct {
	position spatial.Vec
	rotation spatial.Mat
}

// body is where a body is, in its tree's frame.
type body struct {
	pose
	frame *frame
	// dof is the last degree of freedom between it and the world.
	dof int
}

// dof is a degree of freedom, in its tree's frame.
type dof struct {
	parent int
	// axis is the motion that a unit of its velocity gives.
	axis spatial.Six
	rate lanes.Value
	// velocity is that of the bodies it carries. Acceleration is theirs while no
	// joint accelerates, with gravity as an upward acceleration of the world.
	velocity, acceleration spatial.Six
}

// tree holds all bodies and degrees of freedom at one instant.
type tree struct {
	bodies []body
	dofs   []dof
}

// body returns a body of the model, or the world.
func (t *tree) body(i int) body {
	if i == World {
		return body{pose{rotation: spatial.Identity()}, &frame{axes: spatial.Identity()}, none}
	}
	return t.bodies[i]
}

// matrix returns a pose's rotation. Entries within rounding of a whole number
// become that number, so that they fold away.
func (p Pose) matrix() spatial.Mat {
	m := spatial.Quat(spatial.Constants(p.Rotation[:])).Matrix().Numbers()
	for i := range m {
		for j, x := range m[i] {
			if whole := math.Round(x); math.Abs(x-whole) < tiny {
				m[i][j] = whole
			}
		}
	}
	return spatial.NewMat(m)
}

func (p pose) point(local spatial.Vec) spatial.Vec { return p.position.AddProduct(p.rotation, local) }

func (p pose) at(local Pose) pose { return p.shifted(spatial.NewVec(local.Position), local) }

// shifted is [pose.at] with another position.
func (p pose) shifted(position spatial.Vec, local Pose) pose {
	return pose{p.point(position), p.rotation.Mul(local.matrix())}
}

func (e *Engine) kinematics(q, v []lanes.Value) *tree {
	t := &tree{}
	joints := e.joints
	for _, model := range e.model.Bodies {
		b := t.body(model.Parent)
		b.pose = b.at(model.Pose)
		drifting := b.dof == none
		if drifting && len(model.Joints) > 0 {
			b.frame, b.position = &frame{origin: b.position, axes: spatial.Identity()}, spatial.Vec{}
		}
		for _, j := range joints[:len(model.Joints)] {
			drifting = drifting && j.Type == Slide
			switch j.Type {
			case Free:
				e.moveFreely(t, &b, q[j.q:], v[j.v:])
			case Slide:
				e.slide(t, &b, j.Joint, q[j.q].Sub(j.zero), v[j.v], drifting)
			case Hinge:
				e.turn(t, &b, j.Joint, q[j.q].Sub(j.zero), v[j.v])
			}
		}
		joints = joints[len(model.Joints):]
		t.bodies = append(t.bodies, b)
	}
	return t
}

// extend adds a degree of freedom to a body, so far moving as its parent does.
func (e *Engine) extend(t *tree, b *body, axis spatial.Six, rate lanes.Value) *dof {
	d := dof{parent: b.dof, axis: axis, rate: rate}
	if b.dof == none {
		lift := spatial.Vec{}.Sub(spatial.NewVec(e.model.Gravity))
		d.acceleration = spatial.Join(spatial.Vec{}, b.frame.axes.Transposed().Apply(lift))
	} else {
		d.velocity, d.acceleration = t.dofs[b.dof].velocity, t.dofs[b.dof].acceleration
	}
	b.dof = len(t.dofs)
	t.dofs = append(t.dofs, d)
	return &t.dofs[b.dof]
}

// move adds a degree of freedom's own motion to its parent's.
func (d *dof) move() {
	own := spatial.Six{}.AddScaled(d.axis, d.rate)
	d.acceleration = d.acceleration.AddMotionRate(d.velocity, own)
	d.velocity = d.velocity.Add(own)
}

// moveFreely adds six degrees of freedom, all on the body's axes.
func (e *Engine) moveFreely(t *tree, b *body, q, v []lanes.Value) {
	axes := spatial.Quat(q[3:7]).Matrix()
	*b.frame = frame{spatial.Vec(q[:3]), axes, axes.Transposed().Apply(spatial.Vec(v[:3]))}
	b.rotation = spatial.Identity()
	for i, unit := range spatial.Identity() {
		e.extend(t, b, spatial.Join(spatial.Vec{}, unit), b.frame.drift[i])
	}
	for i, unit := range spatial.Identity() {
		e.extend(t, b, spatial.Join(unit, spatial.Vec{}), v[3+i]).velocity[i] = v[3+i]
	}
}

// slide moves the body, or the whole frame if nothing comes before but slides of the same body.
func (e *Engine) slide(t *tree, b *body, j Joint, distance, rate lanes.Value, drifting bool) {
	axis := b.rotation.Apply(spatial.NewVec(j.Axis))
	d := e.extend(t, b, spatial.Join(spatial.Vec{}, axis), rate)
	if drifting {
		b.frame.origin, b.frame.drift = b.frame.origin.Add(axis.Times(distance)), b.frame.drift.Add(axis.Times(rate))
		return
	}
	d.move()
	b.position = b.position.Add(axis.Times(distance))
}

func (e *Engine) turn(t *tree, b *body, j Joint, angle, rate lanes.Value) {
	axis, anchor := b.rotation.Apply(spatial.NewVec(j.Axis)), b.point(spatial.NewVec(j.Anchor))
	e.extend(t, b, spatial.Join(axis, anchor.Cross(axis)), rate).move()
	b.rotation = b.rotation.Mul(spatial.Rotation(spatial.NewVec(j.Axis), angle))
	b.position = anchor.AddProduct(b.rotation, spatial.Vec{}.Sub(spatial.NewVec(j.Anchor)))
}
