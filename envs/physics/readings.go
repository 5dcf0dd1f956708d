package physics

import (
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Readings gives what MuJoCo derives from a state, in the world's frame. Nothing here affects the motion.
type Readings struct {
	*Engine
	q, v   []lanes.Value
	forces Forces
	tree   *tree
	// subtrees holds the centre of mass of each body with all bodies below it.
	subtrees []spatial.Vec
}

// Read records the readings of a forward pass. Without its forces, those and the accelerations read 0.
func (e *Engine) Read(q, v []lanes.Value, forces Forces) *Readings {
	r := &Readings{Engine: e, q: q, v: v, forces: forces, tree: e.kinematics(q, v)}
	for i := range e.model.Bodies {
		r.subtrees = append(r.subtrees, r.average(i, func(i int) spatial.Vec { return r.centre(i).position }))
	}
	return r
}

// average weighs a vector of each body in a subtree by the body's mass.
func (r *Readings) average(top int, of func(body int) spatial.Vec) spatial.Vec {
	var mass lanes.Value
	var sum spatial.Vec
	for i := top; i == top || r.below(i, top); i++ {
		mass, sum = mass.Add(r.bulks[i].mass), sum.Add(of(i).Times(r.bulks[i].mass))
	}
	return pick(mass.Less(lanes.Const(tiny)), of(top), sum.Times(lanes.Const(1).Div(mass)))
}

// below says whether a body hangs from another, however indirectly.
func (e *Engine) below(body, top int) bool {
	for body > top && body < len(e.model.Bodies) {
		if body = e.model.Bodies[body].Parent; body == top {
			return true
		}
	}
	return false
}

var (
	worldFrame = &frame{axes: spatial.Identity()}
	// atOrigin is a body's own frame.
	atOrigin = Pose{Rotation: [4]float64{1}}
)

func (r *Readings) pose(body int, local Pose) pose { return r.tree.body(body).place(local, worldFrame) }

func (r *Readings) centre(body int) pose {
	return r.tree.bodies[body].frame.carry(r.Engine.centre(r.tree, body), worldFrame)
}

// velocity returns a body's spin, and the velocity of its point at a place in the world.
func (r *Readings) velocity(body int, point spatial.Vec) spatial.Six {
	b := r.tree.body(body)
	if b.dof == none {
		return spatial.Six{}
	}
	f, motion := b.frame, r.tree.dofs[b.dof].velocity
	linear := motion.At(f.fromWorld(point.Sub(f.origin))).Add(f.drift)
	return spatial.Join(f.axes.Apply(motion.Angular()), f.axes.Apply(linear))
}

// quaternion follows the joints down to a body, since a matrix does not tell which of its two quaternions MuJoCo has.
func (r *Readings) quaternion(body int, local Pose) spatial.Quat {
	turn := spatial.Quat(spatial.Constants(local.Rotation[:]))
	for ; body != World; body = r.model.Bodies[body].Parent {
		first := 0
		for _, earlier := range r.model.Bodies[:body] {
			first += len(earlier.Joints)
		}
		model := r.model.Bodies[body]
		for _, j := range slices.Backward(r.joints[first:][:len(model.Joints)]) {
			switch j.Type {
			case Free:
				return spatial.Quat(r.q[j.q+3:]).Unit().Mul(turn)
			case Hinge:
				turn = spatial.Turn(spatial.NewVec(j.Axis), r.q[j.q].Sub(j.zero)).Mul(turn)
			case Slide:
			}
		}
		turn = spatial.Quat(spatial.Constants(model.Pose.Rotation[:])).Mul(turn)
	}
	return turn
}

// hub returns the centre of mass of the whole tree that a body is part of.
func (r *Readings) hub(body int) spatial.Vec {
	for r.model.Bodies[body].Parent != World {
		body = r.model.Bodies[body].Parent
	}
	return r.subtrees[body]
}

// inertia returns a body's moments about its hub, its mass times its centre from there, and its mass.
func (r *Readings) inertia(body int) []lanes.Value {
	centre := r.centre(body)
	mass, offset := r.bulks[body].mass, centre.position.Sub(r.hub(body))
	m := spatial.Inertia{}.AddBody(mass, offset, centre.rotation, r.bulks[body].moments).Moments()
	lever := offset.Times(mass)
	return []lanes.Value{m[0][0], m[1][1], m[2][2], m[0][1], m[0][2], m[1][2], lever[0], lever[1], lever[2], mass}
}

// outerForce returns the torque of contacts and pushes about a body's hub, and their force.
func (r *Readings) outerForce(body int) spatial.Six {
	if r.forces.Contacts == nil {
		return spatial.Six{}
	}
	sum := r.forces.Contacts[body]
	for _, p := range r.forces.Pushes {
		if p.Body == body {
			sum = sum.Add(spatial.Join(p.Torque, spatial.Vec{})).AddForce(p.Force, r.centre(body).position)
		}
	}
	return spatial.Join(sum.Angular().AddCross(sum.Linear(), r.hub(body)), sum.Linear())
}

func flat[Values spatial.Vec | spatial.Quat | spatial.Six](values Values) []lanes.Value {
	list := make([]lanes.Value, len(values))
	for i := range list {
		list[i] = values[i]
	}
	return list
}

func rows(m spatial.Mat) []lanes.Value { return slices.Concat(m[0][:], m[1][:], m[2][:]) }

var bodyReadings = map[string]func(r *Readings, body int) []lanes.Value{
	"xpos":        func(r *Readings, i int) []lanes.Value { return flat(r.pose(i, atOrigin).position) },
	"xmat":        func(r *Readings, i int) []lanes.Value { return rows(r.pose(i, atOrigin).rotation) },
	"xquat":       func(r *Readings, i int) []lanes.Value { return flat(r.quaternion(i, atOrigin)) },
	"xipos":       func(r *Readings, i int) []lanes.Value { return flat(r.centre(i).position) },
	"subtree_com": func(r *Readings, i int) []lanes.Value { return flat(r.subtrees[i]) },
	"cinert":      (*Readings).inertia,
	"cvel":        func(r *Readings, i int) []lanes.Value { return flat(r.velocity(i, r.hub(i))) },
	"cfrc_ext":    func(r *Readings, i int) []lanes.Value { return flat(r.outerForce(i)) },
}

// NeedsForces says whether a field is made from a pass's [Forces].
func NeedsForces(field string) bool {
	return field == "cfrc_ext" || field == "qfrc_actuator" || field == "qfrc_constraint"
}

// Field returns the array of MuJoCo's mjData that has a name, without the world body's part.
// The name geom_contacts, which MuJoCo lacks, gives the number of each geom's contacts.
func (r *Readings) Field(name string) (values []lanes.Value) {
	switch name {
	case "qfrc_actuator":
		return r.orZeros(r.forces.Actuators)
	case "qfrc_constraint":
		return r.orZeros(r.forces.Constraints)
	case "geom_contacts":
		for _, geom := range r.model.GeomOrder() {
			values = append(values, r.touches(func(a, b int) bool { return a == geom || b == geom }))
		}
	case "site_xpos":
		for _, site := range r.model.Sites {
			values = append(values, flat(r.pose(site.Body, site.Pose).position)...)
		}
	case "site_xmat":
		for _, site := range r.model.Sites {
			values = append(values, rows(r.pose(site.Body, site.Pose).rotation)...)
		}
	default:
		for i := range r.model.Bodies {
			values = append(values, bodyReadings[name](r, i)...)
		}
	}
	return values
}

// touches counts the contacts of the pairs whose geoms match.
func (r *Readings) touches(match func(first, second int) bool) (count lanes.Value) {
	for i, n := range r.forces.Touches {
		if p := r.model.Pairs[i]; match(p.First, p.Second) {
			count = count.Add(n)
		}
	}
	return count
}

func (r *Readings) orZeros(efforts []lanes.Value) []lanes.Value {
	if efforts == nil {
		return make([]lanes.Value, r.velocities)
	}
	return efforts
}
