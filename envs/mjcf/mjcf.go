// Package mjcf reads a robot from MuJoCo's XML format. It compiles a model as MuJoCo 3.3.2
// does, but inherits kv as 3.12 does, and refuses whatever would move otherwise in package physics.
package mjcf

import (
	"errors"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs/physics"
)

// The limits on a model.
const (
	// MaxBytes limits its files together.
	MaxBytes = 4 << 20
	MaxFiles = 100
	MaxDepth = 200
	// MaxParts limits each of bodies, geoms, sites, tendons, motors, keyframes and default classes.
	MaxParts = 1000
	// MaxPairs limits the pairs of geoms that can collide.
	MaxPairs = 5000
	// MaxVelocities limits the degrees of freedom.
	MaxVelocities = 200
)

// loader builds a model. After its first error it goes on with harmless values.
type loader struct {
	err   *Error
	model physics.Model
	// legacy is set by [LoadLegacy].
	legacy bool

	// radians is the size of the unit of angles.
	radians     float64
	eulerOrder  string
	inertiaFrom string
	totalMass   float64
	autoLimits  bool
	// hardness is impratio, and disabled holds the flags that are switched off.
	hardness float64
	disabled map[string]bool

	classes map[string]class
	// bodies has an entry for each of the model's, and joints for each of their joints.
	bodies     []*element
	joints     []target
	tendons    []target
	velocities int
	// tendonParts counts the joints and sites of all tendons.
	tendonParts int
	geoms       []geom
	// diagonalized marks the bodies whose principal axes the model does not give.
	diagonalized map[int]bool
}

// Load compiles a model, and reads the files that it includes. If an element is at fault, the error is an [*Error].
func Load(text string, read ReadFunc) (physics.Model, error) { return compile(text, read, false) }

// LoadLegacy is [Load] as older batches need it. It inherits kv as MuJoCo 3.3.2 does,
// clamps a control in spite of ctrllimited, and leaves a keyframe's quaternions as they are written.
func LoadLegacy(text string, read ReadFunc) (physics.Model, error) { return compile(text, read, true) }

func compile(text string, read ReadFunc, legacy bool) (physics.Model, error) {
	root, err := assemble(text, read)
	if err != nil {
		return physics.Model{}, err
	}
	l := &loader{legacy: legacy, classes: map[string]class{}, diagonalized: map[int]bool{}, disabled: map[string]bool{}}
	if l.load(root); l.err != nil {
		return physics.Model{}, l.err
	}
	return l.model, nil
}

func (l *loader) load(root *element) {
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
	for _, e := range children(sections["tendon"]) {
		l.tendon(e)
	}
	for _, e := range children(sections["actuator"]) {
		l.actuator(e)
	}
	if l.velocities == 0 {
		l.refuse(root, "the model has no joint")
	}
	if l.err != nil {
		return
	}
	l.collisions(children(sections["contact"]))
	l.finishMasses()
	l.markSliders()
	l.findPrincipalAxes()
	l.keyframes(children(sections["keyframe"]))
	l.sensors(children(sections["sensor"]))
}

func (l *loader) refuse(e *element, format string, args ...any) {
	if l.err == nil {
		l.err = e.fault(format, args...)
	}
}

// lack refuses what MuJoCo can do.
func (l *loader) lack(e *element, format string, args ...any) {
	l.asUnsupported(func() { l.refuse(e, format, args...) })
}

func (l *loader) asUnsupported(check func()) {
	before := l.err
	if check(); l.err != before {
		l.err.Cause = errors.ErrUnsupported
	}
}

func (l *loader) unsupported(elements ...*element) {
	for _, e := range elements {
		l.lack(e, "this element is not supported here")
	}
}

// mostNotes limits the notes on parts that are left out.
const mostNotes = 10

// optional reads a part that has no effect on the motion, and says whether it is sound.
// If not, a note takes the place of the refusal.
func (l *loader) optional(read func()) bool {
	if l.err != nil {
		return false
	}
	if read(); l.err == nil {
		return true
	}
	if len(l.model.Notes) < mostNotes {
		l.model.Notes = append(l.model.Notes, l.err.Error()+", so it is left out")
	}
	l.err = nil
	return false
}

// fits says whether there may be another part beside the present ones.
func (l *loader) fits(e *element, present int) bool {
	if present >= MaxParts {
		l.lack(e, "the limit is %d of these elements", MaxParts)
	}
	return l.err == nil
}

// inert lists the sections that have no effect on the motion.
var inert = []string{"asset", "custom", "keyframe", "sensor", "size", "statistic", "visual"}

// sections groups the root's children by tag. MuJoCo allows each any number of times.
func (l *loader) sections(root *element) map[string][]*element {
	sections := map[string][]*element{}
	for _, e := range root.children {
		switch e.tag {
		case "compiler", "option", "default", "worldbody", "actuator", "contact", "tendon", "keyframe", "sensor":
			sections[e.tag] = append(sections[e.tag], e)
		case "deformable", "equality", "extension":
			if len(e.children) > 0 {
				l.unsupported(e)
			}
		default:
			if !slices.Contains(inert, e.tag) {
				l.unsupported(e)
			}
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
