// Package mjcf reads a robot from MuJoCo's XML format. It compiles a model as
// MuJoCo 3.3.2 does, and refuses whatever would move otherwise in package physics.
package mjcf

import (
	"fmt"
	"strings"

	"github.com/evolane/evolane/envs/physics"
)

// The limits on a model.
const (
	MaxBytes = 4 << 20
	MaxDepth = 200
	// MaxParts limits each of bodies, geoms, motors and default classes.
	MaxParts = 1000
	// MaxVelocities limits the degrees of freedom.
	MaxVelocities = 200
)

// loader builds a model. After its first error it goes on with harmless values.
type loader struct {
	err   error
	model physics.Model

	// radians is the size of the unit of angles.
	radians     float64
	eulerOrder  string
	inertiaFrom string
	totalMass   float64
	autoLimits  bool

	classes map[string]class
	// bodies has an entry for each of the model's, and joints for each of their joints.
	bodies     []*element
	joints     []namedJoint
	velocities int
	geoms      []geom
	// diagonalized marks the bodies whose principal axes the model does not give.
	diagonalized map[int]bool
}

// Load compiles a model. If an element is at fault, the error is an [*Error].
func Load(text string) (physics.Model, error) {
	root, err := parse(text)
	if err != nil {
		return physics.Model{}, err
	}
	l := &loader{classes: map[string]class{}, diagonalized: map[int]bool{}}
	l.read(root, nil, func(r *reader) { r.ignore("model") })
	sections := l.sections(root)
	l.compiler(sections["compiler"])
	l.option(sections["option"])
	for _, e := range sections["default"] {
		l.defaults(e, nil)
	}
	for _, e := range sections["worldbody"] {
		l.read(e, nil, func(*reader) {})
		l.contents(e, physics.World, mainClass)
	}
	for _, e := range children(sections["actuator"]) {
		l.motor(e)
	}
	if l.velocities == 0 {
		l.refuse(root, "the model has no joint")
	}
	if l.err == nil {
		l.collisions(children(sections["contact"]))
		l.finishMasses()
		l.markSliders()
	}
	return l.model, l.err
}

func (l *loader) refuse(e *element, format string, args ...any) {
	if l.err == nil {
		l.err = &Error{e.line, e.String(), fmt.Sprintf(format, args...)}
	}
}

func (l *loader) unsupported(elements ...*element) {
	for _, e := range elements {
		l.refuse(e, "this element is not supported here")
	}
}

// room says whether there may be another part beside the present ones.
func (l *loader) room(e *element, present int) bool {
	if present >= MaxParts {
		l.refuse(e, "the limit is %d of these elements", MaxParts)
	}
	return l.err == nil
}

// sections groups the root's children by tag. MuJoCo allows each any number of times.
func (l *loader) sections(root *element) map[string][]*element {
	sections := map[string][]*element{}
	for _, e := range root.children {
		switch e.tag {
		case "compiler", "option", "default", "worldbody", "actuator", "contact":
			sections[e.tag] = append(sections[e.tag], e)
		case "asset", "custom", "keyframe", "sensor", "size", "statistic", "visual":
		case "deformable", "equality", "extension", "tendon":
			if len(e.children) > 0 {
				l.unsupported(e)
			}
		default:
			l.unsupported(e)
		}
	}
	return sections
}

func children(elements []*element) []*element {
	var all []*element
	for _, e := range elements {
		all = append(all, e.children...)
	}
	return all
}

// merged reads the attributes of a repeated section as one.
func (l *loader) merged(elements []*element, use func(r *reader)) {
	var attributes []attribute
	for _, e := range elements {
		attributes = append(attributes, e.attributes...)
	}
	l.read(&element{}, attributes, use)
}

func (l *loader) compiler(elements []*element) {
	l.merged(elements, func(r *reader) {
		r.ignore("assetdir", "meshdir", "texturedir", "strippath", "discardvisual", "usethread", "saveinertial")
		l.radians = map[string]float64{"degree": degree, "radian": 1}[r.choice("angle", "degree", "radian")]
		l.eulerOrder = r.text("eulerseq", "xyz")
		r.require(len(l.eulerOrder) == 3 && strings.Trim(l.eulerOrder, "xyzXYZ") == "", "eulerseq", "needs three of the letters x, y, z, X, Y and Z")
		l.inertiaFrom = r.choice("inertiafromgeom", "auto", "true", "false")
		l.totalMass = r.number("settotalmass", -1)
		l.autoLimits = r.choice("autolimits", "true", "false") == "true"
		r.choice("coordinate", "local")
		r.off("boundmass", "boundinertia")
		for _, name := range []string{"alignfree", "balanceinertia", "fitaabb", "fusestatic"} {
			r.choice(name, "false")
		}
	})
	l.unsupported(children(elements)...)
}

func (l *loader) option(elements []*element) {
	l.merged(elements, func(r *reader) {
		r.ignore("jacobian", "magnetic", "apirate", "ls_iterations", "ls_tolerance")
		l.model.Timestep = r.number("timestep", 0.002)
		r.require(l.model.Timestep >= 1e-9, "timestep", "must be at least 1e-9")
		l.model.Gravity = r.vector("gravity", -9.81)
		if r.choice("integrator", "Euler", "RK4") == "RK4" {
			l.model.Integrator = physics.RK4
		}
		r.choice("cone", "pyramidal")
		r.choice("solver", "Newton")
		const exact = "is not supported: constraints are always solved exactly"
		r.require(r.number("iterations", 100) >= 20, "iterations", exact)
		r.require(r.number("tolerance", 1e-8) <= 1e-8, "tolerance", exact)
		r.require(r.number("impratio", 1) == 1, "impratio", "is not supported: only 1 is")
		r.off("density", "viscosity", "wind", "noslip_iterations")
	})
	for _, e := range children(elements) {
		if e.tag != "flag" {
			l.unsupported(e)
		}
		l.leaf(e, nil, func(r *reader) {
			r.ignore("energy", "fwdinv", "island", "midphase", "multiccd", "nativeccd", "sensor", "warmstart")
			for _, name := range []string{"actuation", "clampctrl", "constraint", "contact", "eulerdamp", "filterparent", "gravity", "limit", "passive", "refsafe"} {
				r.choice(name, "enable")
			}
			r.choice("override", "disable")
		})
	}
}
