package mjcf

import (
	"slices"

	"github.com/evolane/evolane/envs/physics"
)

// collisions gives the bodies their geoms, with a surface on each that can touch
// the floor. It refuses any other pair that MuJoCo would test for contact.
func (l *loader) collisions(rules []*element) {
	excluded := l.exclusions(rules)
	collide := func(a, b geom) bool {
		x, y := l.weld(a.body), l.weld(b.body)
		related := x != physics.World && y != physics.World && (l.weldAbove(x) == y || l.weldAbove(y) == x)
		return (a.contype&b.conaffinity != 0 || b.contype&a.conaffinity != 0) &&
			x != y && !related && !excluded[[2]int{a.body, b.body}]
	}
	var floor *element
	for i, g := range l.geoms {
		if g.shape == "plane" && l.weld(g.body) != physics.World {
			l.refuse(g.element, "a plane cannot move")
		}
		capsule := g.capsule()
		for j, other := range l.geoms {
			switch {
			case l.err != nil:
				return
			case g.shape == "plane" || !collide(g, other):
			case other.shape != "plane" && i < j:
				l.refuse(g.element, "can collide with <%s> on line %d, and only contact with the floor is supported: "+
					`set conaffinity="0" on all geoms but the floor`, other.element, other.element.line)
			case other.shape == "plane":
				if floor != nil && floor != other.element {
					l.refuse(other.element, "only one plane may be touched, and that on line %d can be too", floor.line)
				}
				floor, capsule.Surface = other.element, l.surface(other, g)
			}
		}
		if g.body != physics.World && sizes[g.shape] > 0 {
			l.model.Bodies[g.body].Geoms = append(l.model.Bodies[g.body].Geoms, capsule)
		}
	}
}

// weld returns the first body of those that move as one with a body.
func (l *loader) weld(body int) int {
	for body != physics.World && len(l.model.Bodies[body].Joints) == 0 {
		body = l.model.Bodies[body].Parent
	}
	return body
}

func (l *loader) weldAbove(body int) int { return l.weld(l.model.Bodies[body].Parent) }

// exclusions returns the pairs of bodies that never collide, in both orders.
func (l *loader) exclusions(rules []*element) map[[2]int]bool {
	excluded := map[[2]int]bool{}
	for _, e := range rules {
		if e.tag != "exclude" {
			l.unsupported(e)
		}
		l.leaf(e, nil, func(r *reader) {
			r.ignore("name")
			find := func(attribute string) int {
				name := r.text(attribute, "")
				body := slices.IndexFunc(l.bodies, func(b *element) bool {
					own, ok := b.own("name")
					return ok && own == name
				})
				r.require(body >= 0 || name == "world", attribute, "must name a body")
				return body
			}
			a, b := find("body1"), find("body2")
			excluded[[2]int{a, b}], excluded[[2]int{b, a}] = true, true
		})
	}
	return excluded
}

// surface mixes the contact settings of the floor and a geom.
func (l *loader) surface(floor, g geom) *physics.Surface {
	if q := floor.pose.Rotation; floor.body != physics.World || q[1] != 0 || q[2] != 0 {
		l.refuse(floor.element, "the floor must be level, and directly in <worldbody>")
	}
	l.model.FloorHeight = floor.pose.Position[2]
	if g.shape != "sphere" && g.shape != "capsule" {
		l.refuse(g.element, "a %s can touch the floor here, which only spheres and capsules may", g.shape)
	}
	for _, side := range []geom{floor, g} {
		if side.gap != 0 {
			l.refuse(side.element, "gap is not supported: only 0 is")
		}
	}
	margin := max(floor.surface.Margin, g.surface.Margin)
	if floor.priority > g.priority {
		g.condim, g.surface = floor.condim, floor.surface
	} else if floor.priority == g.priority {
		g.condim = max(g.condim, floor.condim)
		g.surface.Friction = max(g.surface.Friction, floor.surface.Friction)
		share := 0.5
		if sum := floor.solmix + g.solmix; sum > 1e-15 {
			share = floor.solmix / sum
		}
		g.surface.Softness = mix(floor.surface.Softness, g.surface.Softness, share)
	}
	g.surface.Margin, g.surface.Friction = margin, max(g.surface.Friction, 1e-5)
	if g.condim == 1 {
		g.surface.Friction = 0
	} else if g.condim != 3 {
		l.refuse(g.element, "its contact with the floor has condim %d, and only 1 and 3 are supported", g.condim)
	}
	return &g.surface
}

func mix(a, b physics.Softness, share float64) physics.Softness {
	of := func(x, y float64) float64 { return y + float64(share*(x-y)) }
	return physics.Softness{
		TimeConstant: of(a.TimeConstant, b.TimeConstant), DampingRatio: of(a.DampingRatio, b.DampingRatio),
		Near: of(a.Near, b.Near), Far: of(a.Far, b.Far),
		Width: of(a.Width, b.Width), Midpoint: of(a.Midpoint, b.Midpoint), Power: of(a.Power, b.Power),
	}
}
