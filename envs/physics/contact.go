package physics

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// contact is a point or sphere of a geom that may touch a plane.
type contact struct {
	memory
	pairing
	geom Geom
	// index counts the geom's contacts.
	index int

	// The rest is set in each forward pass. The centre is in the body's frame.
	center        spatial.Vec
	depth         lanes.Value
	point, weight *parcel
	edges         []edge
}

// edge is a row of a contact: an edge of its friction pyramid.
type edge struct {
	direction, reference *parcel
	// copies is how many of MuJoCo's rows it stands for.
	copies float64
}

// declare makes room for the rows of one forward pass.
func (c *contact) declare(k *lanes.Kernel) {
	c.point, c.weight, c.edges = newParcel(k, 3), newParcel(k, 1), nil
	for range c.active {
		c.edges = append(c.edges, edge{direction: newParcel(k, 3), reference: newParcel(k, 1)})
	}
}

// measure finds how far the contact is inside its margin.
func (e *Engine) measure(c *contact, t *tree) (touching lanes.Mask) {
	b, plane := t.bodies[c.geom.Body], e.plane(t, c.First)
	up := b.frame.fromWorld(plane.normal)
	height := spatial.Dot(b.frame.origin.Dot(plane.normal), up[:], b.position[:])
	upInBody := b.rotation.Transposed().Apply(up)
	c.center = c.geom.lowest(upInBody)[c.index]
	height = spatial.Dot(height, upInBody[:], c.center[:])
	reach := lanes.Const(plane.height + c.geom.rounding() + c.Surface.Margin)
	c.depth = reach.Sub(height.Rounded())
	return height.Less(reach)
}

// prepareContact sets up a contact's rows for one forward pass.
func (e *Engine) prepareContact(c *contact, t *tree, touching lanes.Mask) {
	b, plane := t.bodies[c.geom.Body], e.plane(t, c.First)
	up := b.frame.fromWorld(plane.normal)
	// The point is halfway between the plane and the geom's lowest point.
	point := b.point(c.center).Add(up.Times(c.depth.Scale(0.5).Plus(-c.geom.rounding()).Plus(float64(-c.Surface.Margin / 2))))
	c.point.set(point[:]...)

	r := c.respond(c.depth)
	c.weight.set(r.weight)
	spring := touching.Select(r.spring, lanes.Const(unreachable))
	velocity := t.dofs[b.dof].velocity.At(point).Add(b.frame.drift)

	declared := c.edges
	c.edges = nil
	moves := func(tangent spatial.Vec) bool { return t.moves(b.dof, point, tangent) }
	c.Surface.pyramid(up, b.tangents(plane, c.geom, c.pairing), moves, func(direction spatial.Vec, copies float64) {
		row := declared[len(c.edges)]
		row.copies = copies
		row.direction.set(direction[:]...)
		row.reference.set(spring.Sub(direction.Dot(velocity).Scale(r.damping)))
		c.guess(len(c.edges), touching)
		c.edges = append(c.edges, row)
	})
}

// moves says whether any joint can ever move a point of a link in a direction.
func (t *tree) moves(i int, point, direction spatial.Vec) bool {
	for ; i != none; i = t.dofs[i].parent {
		if !t.dofs[i].axis.At(point).Dot(direction).IsZero() {
			return true
		}
	}
	return false
}

// load adds the active rows to a link. To the link they are a point mass that
// differs by direction, and a force.
func (c *contact) load(l link) link {
	var mass spatial.Mat
	var force spatial.Vec
	for i, row := range c.edges {
		direction := spatial.Vec(row.direction.get())
		weighted := direction.Times(c.active[i].Get().Select(c.weight.get()[0].Scale(row.copies), lanes.Value{}))
		force = force.Sub(weighted.Times(row.reference.get()[0]))
		for j := range mass {
			for k := range j + 1 {
				mass[j][k] = mass[j][k].Add(weighted[j].Mul(direction[k]))
				mass[k][j] = mass[j][k]
			}
		}
	}
	point := spatial.Vec(c.point.get())
	l.bias, l.inertia = l.bias.AddForce(force, point), l.inertia.AddPoint(mass, point)
	return l
}

func (c *contact) revise(p *pivoting, acceleration spatial.Six) {
	at := acceleration.At(spatial.Vec(c.point.get()))
	var wanted []lanes.Mask
	for _, row := range c.edges {
		wanted = append(wanted, spatial.Dot(p.allowance.Neg(), at[:], row.direction.get()).Less(row.reference.get()[0]))
	}
	p.revise(c.active, wanted)
}

// force returns the force of the active rows on the link.
func (c *contact) force(acceleration spatial.Six) (sum spatial.Vec) {
	at := acceleration.At(spatial.Vec(c.point.get()))
	for i, row := range c.edges {
		direction := spatial.Vec(row.direction.get())
		size := row.reference.get()[0].Sub(direction.Dot(at)).Mul(c.weight.get()[0].Scale(row.copies))
		sum = sum.Add(direction.Times(c.active[i].Get().Select(size, lanes.Value{})))
	}
	return sum
}

// patch holds the contacts of one link, and the link with its contacts' rows.
type patch struct {
	dof      int
	contacts []*contact
	touching []lanes.Mask
	any      lanes.Mask
	inertia  stash
	bias     stash
}

// patches returns the links' contacts. On each link the one that is furthest from
// the body's origin comes first, as the likeliest to touch.
func (e *Engine) patches() []*patch {
	var patches []*patch
	for _, pair := range e.pairings {
		if e.model.Geoms[pair.First].Shape != Plane {
			continue
		}
		geom := e.model.Geoms[pair.Second]
		dof := e.atHome.bodies[geom.Body].dof
		n := slices.IndexFunc(patches, func(p *patch) bool { return p.dof == dof })
		if n < 0 {
			n, patches = len(patches), append(patches, &patch{dof: dof})
		}
		for i, center := range geom.lowest(spatial.Identity()[2]) {
			patches[n].contacts = append(patches[n].contacts, &contact{pairing: pair, geom: geom, index: i, center: center})
		}
	}
	for _, p := range patches {
		slices.SortStableFunc(p.contacts, func(a, b *contact) int {
			distances := spatial.Numbers(a.center.Dot(a.center), b.center.Dot(b.center))
			return cmp.Compare(distances[1], distances[0])
		})
	}
	return patches
}

// each visits the contacts that touch in any lane, and the first whenever another does.
func (p *patch) each(k *lanes.Kernel, visit func(i int, c *contact)) {
	k.IfAny(p.any, func() {
		visit(0, p.contacts[0])
		for i := 1; i < len(p.contacts); i++ {
			k.IfAny(p.touching[i], func() { visit(i, p.contacts[i]) })
		}
	})
}
