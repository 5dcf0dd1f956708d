package mjcf

import "github.com/evolane/evolane/envs/physics"

var integrators = map[string]physics.Integrator{"Euler": physics.Euler, "RK4": physics.RK4, "implicitfast": physics.ImplicitFast}

func (l *loader) option(elements []*element) {
	for _, e := range children(elements) {
		l.flags(e)
	}
	l.merged(elements, func(r *reader) {
		r.ignore("jacobian", "magnetic", "apirate", "ls_iterations", "ls_tolerance", "noslip_tolerance",
			"ccd_iterations", "ccd_tolerance", "sdf_iterations", "sdf_initpoints", "o_margin", "o_solref", "o_solimp", "o_friction")
		l.model.Timestep = r.number("timestep", 0.002)
		r.require(l.model.Timestep >= 1e-9, "timestep", "must be at least 1e-9")
		l.model.Integrator = integrators[r.choice("integrator", "Euler", "RK4", "implicitfast")]
		if gravity := r.vector("gravity", -9.81); !l.disabled["gravity"] {
			l.model.Gravity = gravity
		}
		fluid := physics.Fluid{Density: r.amount("density", 0), Viscosity: r.amount("viscosity", 0), Wind: r.vector("wind", 0)}
		if !l.disabled["passive"] {
			l.model.Fluid = fluid
		}
		// MuJoCo's Euler allows for damping even where that is switched off.
		l.model.Damped, l.model.ImplicitDamping = !l.disabled["passive"], !l.disabled["eulerdamp"]
		if l.model.Integrator == physics.ImplicitFast {
			l.model.ImplicitDamping = l.model.Damped
		}
		r.support(l.model.Integrator != physics.ImplicitFast || !l.model.Fluid.Drags(), "integrator", " in a fluid")

		r.choice("cone", "pyramidal")
		r.off("noslip_iterations")
		l.hardness = r.number("impratio", 1)
		r.require(l.hardness >= 1e-6, "impratio", "must be at least 1e-6")
		solver, iterations, tolerance := r.choice("solver", "Newton", "CG", "PGS"), r.number("iterations", 100), r.number("tolerance", 1e-8)
		if solver != "Newton" || iterations < 20 || tolerance > 1e-8 {
			l.model.Notes = append(l.model.Notes, "constraints are solved exactly, whatever the model's solver, iterations and tolerance")
		}
	})
}

func (l *loader) flags(e *element) {
	if e.tag != "flag" {
		l.unsupported(e)
	}
	l.leaf(e, func(r *reader) {
		r.ignore("autoreset", "energy", "fwdinv", "invdiscrete", "island", "midphase", "multiccd", "nativeccd", "sensor", "warmstart", "equality")
		r.choice("clampctrl", "enable")
		r.choice("override", "disable")
		for _, name := range []string{"actuation", "constraint", "contact", "eulerdamp", "filterparent", "frictionloss", "gravity", "limit", "passive", "refsafe"} {
			if r.has(name) {
				l.disabled[name] = r.choice(name, "enable", "disable") == "disable"
			}
		}
	})
}

// constrains says whether a kind of constraint is switched on.
func (l *loader) constrains(flag string) bool { return !l.disabled[flag] && !l.disabled["constraint"] }

// passive returns a stiffness or a tendon's damping, unless such forces are switched off.
func (l *loader) passive(x float64) float64 {
	if l.disabled["passive"] {
		return 0
	}
	return x
}

// safe keeps a constraint from being faster than the steps can follow.
func (l *loader) safe(s physics.Softness) physics.Softness {
	if !l.disabled["refsafe"] {
		s.TimeConstant = max(s.TimeConstant, 2*l.model.Timestep)
	}
	return s
}
