package mjcf

import (
	"fmt"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/physics"
)

type namedJoint struct {
	name string
	free bool
}

// contents reads what is inside a body or the world. A body's joints are numbered
// before those of its children, wherever they stand.
func (l *loader) contents(e *element, body int, class string) {
	var inertial *element
	first := len(l.geoms)
	for _, child := range e.children {
		switch tag := child.tag; {
		case l.err != nil:
			return
		case tag == "geom":
			l.geom(child, body, class)
		case tag == "joint" && body != physics.World:
			l.part(child, class, func(r *reader) { l.addJoint(child, body, r.joint()) })
		case tag == "freejoint" && body != physics.World:
			l.leaf(child, nil, func(r *reader) {
				r.ignore("name", "group")
				r.choice("align", "auto", "false")
				l.addJoint(child, body, physics.Joint{Type: physics.Free})
			})
		case tag == "inertial" && body != physics.World && inertial == nil:
			inertial = child
		case tag != "body" && tag != "camera" && tag != "light" && tag != "site":
			l.unsupported(child)
		}
	}
	if body != physics.World {
		l.weigh(body, inertial, l.geoms[first:])
	}
	for _, child := range e.children {
		if child.tag == "body" && l.room(child, len(l.bodies)) {
			l.body(child, body, class)
		}
	}
}

func (l *loader) body(e *element, parent int, class string) {
	l.read(e, nil, func(r *reader) {
		r.ignore("name", "childclass", "user")
		r.choice("mocap", "false")
		r.off("gravcomp")
		l.model.Bodies = append(l.model.Bodies, physics.Body{Label: fmt.Sprintf("line %d: <%s>", e.line, e), Parent: parent, Pose: r.pose()})
	})
	l.bodies = append(l.bodies, e)
	l.contents(e, len(l.bodies)-1, l.className(e, "childclass", class))
}

func (l *loader) addJoint(e *element, body int, j physics.Joint) {
	b := &l.model.Bodies[body]
	b.Joints = append(b.Joints, j)
	name, _ := e.own("name")
	if name != "" && l.findJoint(name) >= 0 {
		l.refuse(e, "another joint has this name")
	}
	l.joints = append(l.joints, namedJoint{name, j.Type == physics.Free})
	l.velocities += j.Type.Velocities()
	if l.velocities > MaxVelocities {
		l.refuse(e, "the limit is %d degrees of freedom", MaxVelocities)
	}
	if (j.Type == physics.Free || b.Joints[0].Type == physics.Free) && (len(b.Joints) > 1 || b.Parent != physics.World) {
		l.refuse(e, "a free joint must be the only joint of a body directly in <worldbody>")
	}
}

func (l *loader) findJoint(name string) int {
	return slices.IndexFunc(l.joints, func(j namedJoint) bool { return j.name == name })
}

var jointTypes = map[string]physics.JointType{"hinge": physics.Hinge, "slide": physics.Slide, "free": physics.Free}

func (r *reader) joint() physics.Joint {
	r.ignore("solreffriction", "solimpfriction")
	r.off("frictionloss", "springdamper", "actuatorfrcrange")
	r.choice("actuatorfrclimited", "auto", "false")
	r.choice("actuatorgravcomp", "false")
	j := physics.Joint{
		Type:   jointTypes[r.choice("type", "hinge", "slide", "free")],
		Anchor: r.vector("pos", 0),
		Axis:   r.direction("axis", spatial.NewVec(r.vector("axis", 1))).Numbers(),

		Stiffness: r.number("stiffness", 0), Damping: r.amount("damping", 0), Armature: r.amount("armature", 0),
	}
	unit := 1.0
	if j.Type == physics.Hinge {
		unit = r.radians
	}
	j.Reference, j.Rest = r.number("ref", 0)*unit, r.number("springref", 0)*unit

	low, high, limited := r.bounds("range", "limited")
	margin, softness := r.amount("margin", 0), r.softness("solreflimit", "solimplimit")
	if j.Type == physics.Free {
		r.require(j.Stiffness == 0, "stiffness", "is not supported on a free joint")
	} else if limited {
		// A margin only moves the place from which a violation is measured.
		j.Limit = &physics.Limit{Low: float64(low*unit) + margin, High: float64(high*unit) - margin, Softness: softness}
		r.require(j.Limit.Low < j.Limit.High, "range", "must rise, by more than twice the margin")
	}
	return j
}

// bounds reads a range and the attribute that says whether it holds.
func (r *reader) bounds(name, switchName string) (low, high float64, limited bool) {
	n := r.numbers(name, 0, 0)
	given, mode := n[0] != 0 || n[1] != 0, r.choice(switchName, "auto", "true", "false")
	r.require(r.autoLimits || mode != "auto" || !given, name, "needs "+switchName+", since autolimits is false")
	return n[0], n[1], mode == "true" || mode == "auto" && given
}

func (r *reader) softness(solref, solimp string) physics.Softness {
	ref, imp := r.leading(solref, 0.02, 1), r.leading(solimp, 0.9, 0.95, 0.001, 0.5, 2)
	r.require(ref[0] > 0 && ref[1] > 1e-6, solref, "is not supported: it needs a positive time constant and damping ratio")
	return physics.Softness{
		TimeConstant: ref[0], DampingRatio: ref[1],
		Near: imp[0], Far: imp[1], Width: imp[2], Midpoint: imp[3], Power: imp[4],
	}
}

func (l *loader) motor(e *element) {
	if e.tag != "motor" {
		l.refuse(e, "the only actuator that is supported is <motor>")
	}
	if !l.room(e, len(l.model.Motors)) {
		return
	}
	l.part(e, mainClass, func(r *reader) {
		r.off("forcerange")
		r.choice("forcelimited", "auto", "false")
		name := r.text("joint", "")
		joint := l.findJoint(name)
		r.require(name != "" && joint >= 0 && !l.joints[joint].free, "joint", "must name a hinge or slide")
		low, high, _ := r.bounds("ctrlrange", "ctrllimited")
		r.require(low < high, "ctrlrange", "must give the lowest and the highest action")
		gear := r.leading("gear", 1, 0, 0, 0, 0, 0)[0]
		l.model.Motors = append(l.model.Motors, physics.Motor{Joint: joint, Gear: gear, Low: low, High: high})
	})
}
