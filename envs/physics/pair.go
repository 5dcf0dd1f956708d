package physics

import (
	"fmt"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// The limits on the contacts between solids, which bound the size of a kernel.
const (
	// MaxContacts limits the places at which they may touch.
	MaxContacts = 2000
	// MaxEntries limits the sum, over the rows of those contacts, of the joints between their two geoms.
	MaxEntries = 100_000
)

// pair is two solids that collide.
type pair struct {
	pairing
	collider collider
	contacts []*pairContact
	// frame is that of a moving one of the two.
	frame *frame
}

// pairContact is a contact of a pair, with where each of its rows acts on the second solid.
type pairContact struct {
	*coupling
	point      *parcel
	directions []*parcel
}

func (e *Engine) solidPairs() (pairs []*pair) {
	for _, p := range e.pairings {
		if c, ok := colliders[[2]ShapeType{e.model.Geoms[p.First].Shape, e.model.Geoms[p.Second].Shape}]; ok {
			pairs = append(pairs, &pair{pairing: p, collider: c})
		}
	}
	return pairs
}

func (e *Engine) checkSize() error {
	t, contacts, entries := e.atHome, 0, 0
	for _, p := range e.solidPairs() {
		contacts += p.collider.contacts
		a, b := e.bodiesOf(p.Pair, t)
		t.eachBetween(a.dof, b.dof, func(int, bool) { entries += p.collider.contacts * p.Surface.rows() })
	}
	if contacts > MaxContacts || entries > MaxEntries {
		return unsupported(fmt.Sprintf("the geoms can touch each other in %d places, whose Jacobians have %d entries, and the limits are %d and %d: "+
			"rule some pairs out with contype and conaffinity", contacts, entries, MaxContacts, MaxEntries))
	}
	return nil
}

func (e *Engine) bodiesOf(p Pair, t *tree) (first, second body) {
	return t.body(e.model.Geoms[p.First].Body), t.body(e.model.Geoms[p.Second].Body)
}

// solids places a pair's geoms, and sets its frame.
func (e *Engine) solids(p *pair, t *tree) (first, second solid) {
	a, b := e.bodiesOf(p.Pair, t)
	if p.frame = b.frame; b.dof == none {
		p.frame = a.frame
	}
	place := func(b body, g Geom) solid { return solid{b.place(g.Pose, p.frame), g.Shape, g.Size, p.frame.axes[0]} }
	return place(a, e.model.Geoms[p.First]), place(b, e.model.Geoms[p.Second])
}

// preparePair sets up a pair's rows for one forward pass. Two ever finer tests skip that
// while the solids are apart in all lanes, and no contact has to be taken away.
func (s *solver) preparePair(p *pair, t *tree) {
	a, b := s.solids(p, t)
	var touched lanes.Mask
	for _, c := range p.contacts {
		touched = touched.Or(c.present.Get())
		c.declare(s.k, len(t.dofs))
		c.point, c.directions = newParcel(s.k, 3), nil
		for range c.active {
			c.directions = append(c.directions, newParcel(s.k, 3))
		}
	}
	margin := p.Surface.Margin
	near := closerThan(a.position, b.position, a.bound()+b.bound()+margin).And(s.active)
	s.k.IfAny(near.Or(touched), func() {
		near := near.And(p.collider.near(a, b, margin))
		s.k.IfAny(near.Or(touched), func() {
			for i, touch := range p.collider.touches(a, b, margin) {
				touch.found = touch.found.And(near).And(touch.distance.Less(lanes.Const(margin)))
				s.k.IfAny(touch.found, func() { s.prepareTouch(p, p.contacts[i], t, touch) })
				p.contacts[i].present.Set(touch.found)
			}
		})
	})
}

func (s *solver) prepareTouch(p *pair, c *pairContact, t *tree, at touch) {
	// The lanes without this contact get rows too, which must be finite to add nothing.
	at = at.or(at.found, touch{})
	c.point.set(at.point[:]...)
	r := p.respond(lanes.Const(p.Surface.Margin).Sub(at.distance).Abs())
	spring := at.found.Select(r.spring, lanes.Const(unreachable))

	first, second := s.bodiesOf(p.Pair, t)
	jacobian := func(direction spatial.Vec) []lanes.Value {
		entries := make([]lanes.Value, len(t.dofs))
		t.project(entries, pull{p.frame, at.point, direction}, second, first)
		return entries
	}
	moves := func(tangent spatial.Vec) bool { return !t.rate(jacobian(tangent)).IsZero() }
	p.Surface.pyramid(at.normal, p.tangents(at.normal, p.frame.axes), moves, func(direction spatial.Vec, copies float64) {
		c.directions[len(c.rows)].set(direction[:]...)
		entries := jacobian(direction)
		c.add(entries, r.weight.Scale(copies), spring.Sub(t.rate(entries).Scale(r.damping)), at.found)
	})
}

// force returns the force of the active rows on the second solid.
func (c *pairContact) force() (sum spatial.Vec) {
	for i, row := range c.rows {
		sum = sum.Add(spatial.Vec(c.directions[i].get()).Times(row.force.Get()))
	}
	return sum
}
