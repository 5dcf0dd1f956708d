package mjcf

import (
	"strings"

	"github.com/evolane/evolane/envs/physics"
)

func (l *loader) tendon(e *element) {
	if e.tag != "fixed" && e.tag != "spatial" {
		l.unsupported(e)
	}
	if !l.fits(e, len(l.tendons)) {
		return
	}
	l.classed(e, mainClass, func(r *reader) {
		r.ignore("width", "rgba", "material", "solreffriction", "solimpfriction")
		r.off("frictionloss", "armature", "actuatorfrcrange")
		r.choice("actuatorfrclimited", "auto", "false")
		limit, span := r.limit(1)
		t := physics.Tendon{
			Name: e.name(), Limit: r.rising(limit), Slack: r.slack(),
			Stiffness: r.passive(r.amount("stiffness", 0)), Damping: r.passive(r.amount("damping", 0)),
		}
		r.support(t.Damping == 0 || l.model.Integrator != physics.ImplicitFast, "damping", " on a tendon with the integrator implicitfast")
		for _, child := range e.children {
			l.tendonPart(&t, e.tag, child)
		}
		if len(t.Terms) == 0 && len(t.Sites) < 2 {
			l.refuse(e, "a tendon needs a joint, or two sites")
		}
		l.model.Tendons, l.tendons = append(l.model.Tendons, t), append(l.tendons, target{name: t.Name, span: span, limited: limit != nil})
	})
}

// slack returns nil unless the model gives the spring's length.
func (r *reader) slack() *physics.Range {
	n := r.leading("springlength", -1, -1)
	if len(strings.Fields(r.text("springlength", ""))) == 1 {
		n[1] = n[0]
	}
	r.require(n[0] <= n[1], "springlength", "must not fall")
	if n[0] == -1 && n[1] == -1 {
		return nil
	}
	return &physics.Range{Low: n[0], High: n[1]}
}

func (l *loader) tendonPart(t *physics.Tendon, kind string, e *element) {
	if l.tendonParts++; !l.fits(e, l.tendonParts-1) {
		return
	}
	switch kind + " " + e.tag {
	case "fixed joint":
		l.leaf(e, func(r *reader) {
			r.require(r.has("coef"), "coef", "is missing")
			t.Terms = append(t.Terms, physics.Term{Joint: r.scalarJoint(), Factor: r.number("coef", 0)})
		})
	case "spatial site":
		l.leaf(e, func(r *reader) {
			t.Sites = append(t.Sites, find(r, "site", "site", l.model.Sites, func(s physics.Site) string { return s.Name }))
		})
	default:
		l.unsupported(e)
	}
}
