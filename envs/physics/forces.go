package physics

import (
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Forces holds the forces of a forward pass.
type Forces struct {
	// Actuators, Constraints and Accelerations are MuJoCo's qfrc_actuator, qfrc_constraint and qacc.
	Actuators, Constraints, Accelerations []lanes.Value
	// Contacts holds the sum of the contacts' forces on each body, on the world's axes and about its origin.
	Contacts []spatial.Six
	Pushes   []Push
	// Touches holds the number of contacts of each of the model's pairs.
	Touches []lanes.Value
}

// gauge keeps the forces of the last of some passes, and costs the others nothing.
type gauge struct {
	passesLeft                            lanes.Var
	actuators, constraints, accelerations stash
	contacts                              []stash
}

func (e *Engine) newGauge(k *lanes.Kernel, passes int) *gauge {
	g := &gauge{k.Cell(), newStash(k, e.velocities), newStash(k, e.velocities), newStash(k, e.velocities), nil}
	g.passesLeft.Set(lanes.Const(float64(passes)))
	for range e.model.Bodies {
		g.contacts = append(g.contacts, newStash(k, len(spatial.Six{})))
	}
	return g
}

func (g *gauge) read() Forces {
	f := Forces{Actuators: g.actuators.get(), Constraints: g.constraints.get(), Accelerations: g.accelerations.get()}
	for _, force := range g.contacts {
		f.Contacts = append(f.Contacts, spatial.Six(force.get()))
	}
	return f
}

// measure follows a pass that found the accelerations a.
func (g *gauge) measure(s *solver, t *tree, motors, a []lanes.Value) {
	g.passesLeft.Set(g.passesLeft.Get().Plus(-1))
	s.k.IfAny(g.passesLeft.Get().Less(lanes.Const(1)), func() {
		contacts := s.contactForces(t, a)
		g.actuators.set(s.inWorld(t, motors)...)
		g.constraints.set(s.inWorld(t, s.constraintForces(t, a, contacts))...)
		g.accelerations.set(s.inWorld(t, a)...)
		for i, b := range t.bodies {
			torque, force := b.frame.axes.Apply(contacts[i].Angular()), b.frame.axes.Apply(contacts[i].Linear())
			inWorld := spatial.Join(torque, spatial.Vec{}).AddForce(force, b.frame.origin)
			g.contacts[i].set(inWorld[:]...)
		}
	})
}

// touches counts each pair's contacts in the last pass.
func (s *solver) touches() []lanes.Value {
	counts := make([]lanes.Value, len(s.pairings))
	count := func(p pairing, m memory) {
		counts[p.number] = counts[p.number].Add(m.present.Get().Select(lanes.Const(1), lanes.Value{}))
	}
	for _, p := range s.patches {
		for _, c := range p.contacts {
			count(c.pairing, c.memory)
		}
	}
	for _, p := range s.pairs {
		for _, c := range p.contacts {
			count(p.pairing, c.memory)
		}
	}
	return counts
}

// contactForces returns the sum of the contacts' forces on each body, in its frame.
func (s *solver) contactForces(t *tree, a []lanes.Value) []spatial.Six {
	sums := make([]stash, len(t.bodies))
	for i := range sums {
		sums[i] = stashed(s.k, make([]lanes.Value, len(spatial.Six{})))
	}
	add := func(geom int, p pull, factor float64) {
		if body := s.model.Geoms[geom].Body; body != World {
			force := p.on(t.bodies[body])
			sums[body].set(addScaled(sums[body].get(), force[:], lanes.Const(factor))...)
		}
	}
	bodies := t.carried(a)
	for _, p := range s.patches {
		p.each(s.k, func(_ int, c *contact) {
			push := pull{t.bodies[c.geom.Body].frame, spatial.Vec(c.point.get()), c.force(bodies[p.dof])}
			add(c.First, push, -1)
			add(c.Second, push, 1)
		})
	}
	for _, p := range s.pairs {
		for _, c := range p.contacts {
			s.k.IfAny(c.present.Get(), func() {
				push := pull{p.frame, spatial.Vec(c.point.get()), c.force()}
				add(p.First, push, -1)
				add(p.Second, push, 1)
			})
		}
	}
	forces := make([]spatial.Six, len(sums))
	for i, sum := range sums {
		forces[i] = spatial.Six(sum.get())
	}
	return forces
}

// constraintForces returns the force of all constraints on each degree of freedom.
func (s *solver) constraintForces(t *tree, a []lanes.Value, contacts []spatial.Six) []lanes.Value {
	efforts, carried := make([]lanes.Value, len(a)), make([]spatial.Six, len(a))
	for i, b := range t.bodies {
		if b.dof != none {
			carried[b.dof] = carried[b.dof].Add(contacts[i])
		}
	}
	for i, d := range slices.Backward(t.dofs) {
		efforts[i] = spatial.Dot(lanes.Value{}, d.axis[:], carried[i][:])
		if d.parent != none {
			carried[d.parent] = carried[d.parent].Add(carried[i])
		}
	}
	for _, l := range s.limits {
		efforts[l.v] = efforts[l.v].Add(l.force(a[l.v]))
	}
	for _, f := range s.frictions {
		efforts[f.v] = efforts[f.v].Add(f.force(a[f.v]))
	}
	sums := stashed(s.k, efforts)
	for _, l := range s.tendonLimits {
		s.k.IfAny(l.present.Get(), func() { l.rows[0].push(sums, l.rows[0].force.Get()) })
	}
	return sums.get()
}
