package mjcf

import (
	"slices"

	"github.com/evolane/evolane/envs/physics"
)

// collisions lists the pairs of geoms that MuJoCo would test for contact.
func (l *loader) collisions(rules []*element) {
	excluded, explicit := map[[2]int]bool{}, map[[2]*element]bool{}
	for _, e := range rules {
		switch {
		case l.err != nil:
			return
		case e.tag == "exclude":
			a, b := l.exclusion(e)
			excluded[[2]int{a, b}], excluded[[2]int{b, a}] = true, true
		case e.tag == "pair":
			a, b := l.explicitPair(e)
			explicit[[2]*element{a, b}], explicit[[2]*element{b, a}] = true, true
		default:
			l.unsupported(e)
		}
	}
	for i, g := range l.geoms {
		if g.shape == "plane" && l.weld(g.body) != physics.World {
			l.refuse(g.element, "a plane cannot move")
		}
		for j, other := range l.geoms {
			if l.err != nil {
				return
			}
			before := shapes[other.shape] < shapes[g.shape] || shapes[other.shape] == shapes[g.shape] && j < i
			if before && l.collide(g, other) && !excluded[[2]int{g.body, other.body}] && !explicit[[2]*element{g.element, other.element}] {
				l.addPair(other, g, mixed(other, g))
			}
		}
	}
}

// collide says whether two geoms pass MuJoCo's filters.
func (l *loader) collide(a, b geom) bool {
	if a.contype&b.conaffinity == 0 && b.contype&a.conaffinity == 0 {
		return false
	}
	x, y := l.weld(a.body), l.weld(b.body)
	related := x != physics.World && y != physics.World && (l.weldAbove(x) == y || l.weldAbove(y) == x)
	return x != y && (!related || l.disabled["filterparent"])
}

// weld returns the first body of those that move as one with a body.
func (l *loader) weld(body int) int {
	for body != physics.World && len(l.model.Bodies[body].Joints) == 0 {
		body = l.model.Bodies[body].Parent
	}
	return body
}

func (l *loader) weldAbove(body int) int { return l.weld(l.model.Bodies[body].Parent) }

// exclusion returns two bodies that never collide.
func (l *loader) exclusion(e *element) (a, b int) {
	l.leaf(e, func(r *reader) {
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
		a, b = find("body1"), find("body2")
	})
	return a, b
}

// contact holds the settings of a pair.
type contact struct {
	condim      int64
	friction    [2]float64
	margin, gap float64
	softness    physics.Softness
	// frictionOf lists the geoms whose largest friction it has. It is nil in a <pair>.
	frictionOf []int
}

// explicitPair reads a <pair>, which takes no settings from its geoms, and returns those.
func (l *loader) explicitPair(e *element) (first, second *element) {
	l.part(e, mainClass, func(r *reader) {
		r.ignore("solreffriction")
		names := func(g geom) string { return g.element.name() }
		i, j := find(r, "geom1", "geom", l.geoms, names), find(r, "geom2", "geom", l.geoms, names)
		c := contact{
			r.whole("condim", 3), [2]float64(r.leading("friction", 1, 1, 0, 0, 0)),
			r.amount("margin", 0), r.number("gap", 0), r.softness("solref", "solimp"), nil,
		}
		if l.err != nil {
			return
		}
		a, b := l.geoms[i], l.geoms[j]
		if shapes[b.shape] < shapes[a.shape] || shapes[b.shape] == shapes[a.shape] && b.body < a.body {
			a, b = b, a
		}
		if l.weld(a.body) == l.weld(b.body) {
			l.lack(e, "a pair of geoms that cannot move against each other is not supported")
		}
		l.addPair(a, b, c)
		first, second = a.element, b.element
	})
	return first, second
}

// mixed returns the settings of two geoms' contact.
func mixed(a, b geom) contact {
	margin, gap := max(a.margin, b.margin), max(a.gap, b.gap)
	frictionOf := []int{b.index}
	if a.priority > b.priority {
		b, frictionOf = a, []int{a.index}
	} else if a.priority == b.priority {
		frictionOf = append(frictionOf, a.index)
		b.condim, b.friction = max(a.condim, b.condim), max(a.friction, b.friction)
		share := 0.5
		if sum := a.solmix + b.solmix; sum > 1e-15 {
			share = a.solmix / sum
		}
		b.softness = mix(a.softness, b.softness, share)
	}
	return contact{b.condim, [2]float64{b.friction, b.friction}, margin, gap, b.softness, frictionOf}
}

func (l *loader) addPair(a, b geom, c contact) {
	_, knownA := shapes[a.shape]
	_, knownB := shapes[b.shape]
	switch with := "can collide with " + a.element.label(); {
	case !l.constrains("contact"):
		return
	case !knownA || !knownB || !physics.Collides(shapes[a.shape], shapes[b.shape]):
		l.lack(b.element, "%s, and contact of the types %s and %s is not supported", with, b.shape, a.shape)
	case c.condim != 1 && c.condim != 3:
		l.lack(b.element, "%s with condim %d, and only 1 and 3 are supported", with, c.condim)
	case c.gap != 0:
		l.lack(b.element, "%s with a gap, which is not supported", with)
	case len(l.model.Pairs) >= MaxPairs:
		l.lack(b.element, "the limit is %d pairs of geoms that can collide", MaxPairs)
	}
	pair := physics.Pair{First: a.index, Second: b.index, Surface: physics.Surface{Hardness: l.hardness, Margin: c.margin, Softness: l.safe(c.softness)}}
	if c.condim == 3 {
		pair.Surface.Friction = [2]float64{max(c.friction[0], physics.LeastFriction), max(c.friction[1], physics.LeastFriction)}
		pair.FrictionOf = c.frictionOf
	}
	l.model.Pairs = append(l.model.Pairs, pair)
}

func mix(a, b physics.Softness, share float64) physics.Softness {
	of := func(x, y float64) float64 { return y + float64(share*(x-y)) }
	return physics.Softness{
		TimeConstant: of(a.TimeConstant, b.TimeConstant), DampingRatio: of(a.DampingRatio, b.DampingRatio),
		Near: of(a.Near, b.Near), Far: of(a.Far, b.Far),
		Width: of(a.Width, b.Width), Midpoint: of(a.Midpoint, b.Midpoint), Power: of(a.Power, b.Power),
	}
}
