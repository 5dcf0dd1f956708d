package mjcf

import (
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/physics"
)

// target is a joint or tendon as an actuator sees it.
type target struct {
	name string
	free bool
	// span is its range, whether or not that is a limit.
	span    physics.Range
	limited bool
}

var jointTypes = map[string]physics.JointType{"hinge": physics.Hinge, "slide": physics.Slide, "free": physics.Free}

func (l *loader) joint(m member, body int) {
	j, span := physics.Joint{Type: physics.Free}, physics.Range{}
	if m.tag == "freejoint" {
		l.leaf(m.element, func(r *reader) {
			r.ignore("name", "group")
			r.choice("align", "auto", "false")
		})
	} else {
		l.part(m.element, m.class, func(r *reader) { j, span = r.joint() })
	}
	j.Name, j.Axis, j.Anchor = m.name(), m.turn(j.Axis), m.place(physics.Pose{Position: j.Anchor}).Position

	b := &l.model.Bodies[body]
	b.Joints = append(b.Joints, j)
	if j.Name != "" && slices.ContainsFunc(l.joints, func(t target) bool { return t.name == j.Name }) {
		l.refuse(m.element, "another joint has this name")
	}
	l.joints = append(l.joints, target{j.Name, j.Type == physics.Free, span, j.Limit != nil})
	if l.velocities += j.Type.Velocities(); l.velocities > MaxVelocities {
		l.lack(m.element, "the limit is %d degrees of freedom", MaxVelocities)
	}
	if (j.Type == physics.Free || b.Joints[0].Type == physics.Free) && (len(b.Joints) > 1 || b.Parent != physics.World) {
		l.refuse(m.element, "a free joint must be the only joint of a body directly in <worldbody>")
	}
}

func (r *reader) joint() (physics.Joint, physics.Range) {
	r.off("springdamper")
	r.choice("actuatorgravcomp", "false")
	j := physics.Joint{
		Type:   jointTypes[r.choice("type", "hinge", "slide", "free")],
		Anchor: r.vector("pos", 0),
		Axis:   r.direction("axis", spatial.NewVec(r.vector("axis", 1))).Numbers(),

		Stiffness: r.passive(r.number("stiffness", 0)), Armature: r.amount("armature", 0),
		Damping:  r.amount("damping", 0),
		Friction: r.friction(), MotorRange: r.forceRange("actuatorfrcrange", "actuatorfrclimited"),
	}
	unit := 1.0
	if j.Type == physics.Hinge {
		unit = r.radians
	}
	j.Reference, j.Rest = r.number("ref", 0)*unit, r.number("springref", 0)*unit

	limit, span := r.limit(unit)
	if j.Type == physics.Free {
		r.support(j.Stiffness == 0, "stiffness", " on a free joint")
		r.support(j.Friction == nil || j.Friction.Loss == 0, "frictionloss", " on a free joint")
		j.MotorRange = nil
	} else {
		j.Limit = r.rising(limit)
	}
	if j.Limit != nil {
		j.Travel = span
	}
	return j, span
}

// friction returns nil if there can be none, whatever the loss.
func (r *reader) friction() (f *physics.Friction) {
	r.ignore("solreffriction", "solimpfriction")
	loss := r.amount("frictionloss", 0)
	read := func() {
		f = &physics.Friction{Loss: loss, Softness: r.safe(r.softness("solreffriction", "solimpfriction"))}
	}
	switch {
	case !r.constrains("frictionloss"):
	case loss > 0:
		read()
	case !r.optional(read):
		return nil
	}
	return f
}

// limit returns the range of a joint or tendon, and its limit or nil.
func (r *reader) limit(unit float64) (*physics.Limit, physics.Range) {
	span, limited := r.bounds("range", "limited")
	margin, softness := r.amount("margin", 0), r.softness("solreflimit", "solimplimit")
	scaled := physics.Range{Low: float64(span.Low * unit), High: float64(span.High * unit)}
	if !limited {
		// MuJoCo turns only a limit's degrees into radians.
		return nil, span
	}
	if !r.constrains("limit") {
		return nil, scaled
	}
	// A margin only moves the place from which a violation is measured.
	return &physics.Limit{Low: scaled.Low + margin, High: scaled.High - margin, Softness: r.safe(softness)}, scaled
}

func (r *reader) rising(limit *physics.Limit) *physics.Limit {
	r.require(limit == nil || limit.Low < limit.High, "range", "must rise, by more than twice the margin")
	return limit
}

// bounds reads a range and the attribute that says whether it holds.
func (r *reader) bounds(name, switchName string) (span physics.Range, limited bool) {
	n := r.numbers(name, 0, 0)
	given, mode := n[0] != 0 || n[1] != 0, r.choice(switchName, "auto", "true", "false")
	r.require(r.autoLimits || mode != "auto" || !given, name, "needs "+switchName+", since autolimits is false")
	return physics.Range{Low: n[0], High: n[1]}, mode == "true" || mode == "auto" && given
}

// forceRange returns nil if the range does not hold.
func (r *reader) forceRange(name, switchName string) *physics.Range {
	span, limited := r.bounds(name, switchName)
	if !limited || r.disabled["actuation"] {
		return nil
	}
	r.require(span.Low < span.High, name, "must rise")
	return &span
}

func (r *reader) softness(solref, solimp string) physics.Softness {
	ref, imp := r.leading(solref, 0.02, 1), r.leading(solimp, 0.9, 0.95, 0.001, 0.5, 2)
	r.support(ref[0] > 0 && ref[1] > 1e-6, solref, ": it needs a positive time constant and damping ratio")
	return physics.Softness{
		TimeConstant: ref[0], DampingRatio: ref[1],
		Near: imp[0], Far: imp[1], Width: imp[2], Midpoint: imp[3], Power: imp[4],
	}
}

func (t target) nameOf() string { return t.name }

// scalarJoint returns the hinge or slide that the attribute joint names.
func (r *reader) scalarJoint() int {
	i := find(r, "joint", "hinge or slide", r.joints, target.nameOf)
	r.support(i < 0 || !r.joints[i].free, "joint", ": it must name a hinge or slide")
	return i
}
