package mjcf

import (
	"math"
	"slices"

	"github.com/evolane/evolane/envs/physics"
)

// shortcut names the attribute that follows those of each actuator among the defaults.
// No file can hold it.
const shortcut = "<actuator>"

// law is how an actuator's force comes about. Each of its defaults, and then the
// actuator itself, changes the law as its tag says.
type law struct {
	gain, bias         [10]float64
	gainType, biasType string
	// inherit is the share of its target's range that a servo has as its control's.
	inherit float64
	// unclamped says that a control may leave its range.
	unclamped bool
}

func (w *law) change(r *reader) {
	if mode, given := r.element.own("ctrllimited"); given {
		w.unclamped = mode == "false"
	}
	switch r.element.tag {
	case "motor":
		w.gain[0], w.gainType, w.biasType = 1, "fixed", "none"
	case "position":
		r.off("timeconst")
		w.gain[0], w.inherit = r.number("kp", w.gain[0]), r.number("inheritrange", w.inherit)
		w.bias[1], w.gainType, w.biasType = -w.gain[0], "fixed", "affine"
		// MuJoCo tells a damping ratio from damping by its sign.
		damping, ratio := r.amount("kv", 0), r.amount("dampratio", 0)
		r.require(damping == 0 || ratio == 0, "dampratio", "cannot be given beside kv")
		if damping+ratio > 0 || !r.legacy && (r.has("kv") || r.has("dampratio")) {
			w.bias[2] = ratio - damping
		}
	case "velocity":
		w.gain[0] = r.number("kv", w.gain[0])
		w.bias, w.gainType, w.biasType = [10]float64{2: -w.gain[0]}, "fixed", "affine"
	case "damper":
		inherited := 0.0
		if w.gainType == "affine" && !r.legacy {
			inherited = max(0, -w.gain[2])
		}
		w.gain, w.gainType, w.biasType, w.unclamped = [10]float64{2: -r.amount("kv", inherited)}, "affine", "none", false
	case "general":
		r.ignore("dynprm", "actearly")
		r.choice("dyntype", "none")
		r.leading("gainprm", w.gain[:]...)
		r.leading("biasprm", w.bias[:]...)
		if r.has("gaintype") {
			w.gainType = r.choice("gaintype", "fixed", "affine")
		}
		if r.has("biastype") {
			w.biasType = r.choice("biastype", "none", "affine")
		}
	}
}

// law reads the attributes that depend on an actuator's tag.
func (r *reader) law() law {
	w := law{gain: [10]float64{1}, gainType: "fixed", biasType: "none"}
	var layers []*element
	for _, a := range r.all(shortcut) {
		layers = append(layers, a.owner)
	}
	for _, e := range append(layers, r.element) {
		layer := &reader{loader: r.loader, element: e, attributes: e.attributes}
		w.change(layer)
		r.attributes = slices.DeleteFunc(r.attributes, func(a attribute) bool { return a.owner == e && slices.Contains(layer.asked, a.name) })
	}
	return w
}

func (l *loader) actuator(e *element) {
	if kindOf(e) != "actuator" {
		l.lack(e, "the actuators that are supported are <motor>, <position>, <velocity>, <damper> and <general>")
	}
	if !l.fits(e, len(l.model.Motors)) {
		return
	}
	l.part(e, mainClass, func(r *reader) {
		m := physics.Motor{
			Name: e.name(), OnTendon: r.has("tendon"),
			Gear: r.leading("gear", 1, 0, 0, 0, 0, 0)[0], ForceRange: r.forceRange("forcerange", "forcelimited"),
		}
		w, on := r.law(), r.transmission(&m)
		controls, limited := r.bounds("ctrlrange", "ctrllimited")
		if w.inherit > 0 && w.gainType == "fixed" && w.biasType == "affine" && w.gain[0] == -w.bias[1] {
			middle, reach := float64((on.span.Low+on.span.High)/2), float64((on.span.High-on.span.Low)/2*w.inherit)
			controls = physics.Range{Low: middle - reach, High: middle + reach}
		}
		if controls == (physics.Range{}) && !limited && w.inherit <= 0 {
			controls = physics.Range{Low: math.Inf(-1), High: math.Inf(1)}
		}
		r.require(controls.Low < controls.High, "ctrlrange", "must give the lowest and the highest action")
		m.Low, m.High, m.Unclamped = controls.Low, controls.High, w.unclamped && !l.legacy
		if on.limited {
			m.Travel = on.span
		}
		if !l.disabled["actuation"] {
			w.apply(&m)
		}
		if l.model.Integrator == physics.ImplicitFast && m.OnTendon && (m.Gain[2] != 0 || m.Bias[2] != 0) {
			l.lack(e, "damping on a tendon is not supported with the integrator implicitfast")
		}
		l.model.Motors = append(l.model.Motors, m)
	})
}

// transmission sets and returns what a motor pulls on.
func (r *reader) transmission(m *physics.Motor) target {
	for _, name := range []string{"site", "body", "cranksite", "jointinparent"} {
		r.support(!r.has(name), name, ": use joint or tendon")
	}
	targets := r.joints
	if m.OnTendon {
		targets, m.Target = r.tendons, find(r, "tendon", "tendon", r.tendons, target.nameOf)
	} else {
		m.Target = r.scalarJoint()
	}
	if m.Target < 0 {
		return target{}
	}
	return targets[m.Target]
}

func (w law) apply(m *physics.Motor) {
	if m.Gain[0] = w.gain[0]; w.gainType == "affine" {
		m.Gain = [3]float64(w.gain[:])
	}
	if w.biasType == "affine" {
		if m.Bias = [3]float64(w.bias[:]); w.gain[0] == -w.bias[1] {
			m.DampingRatio = max(0, w.bias[2])
		}
	}
}
