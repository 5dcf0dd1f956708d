package physics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// The accelerations minimise a strictly convex, piecewise quadratic cost. Given
// which rows are active, that is one linear solve, and it is the exact answer if
// those are the rows that it leaves below their reference. So the solver guesses
// the active rows, solves, and switches the wrong ones until none is left. That
// is Newton's method with full steps. Since it can cycle, later rounds switch only
// the first wrong row, which is Murty's rule and always ends.
//
// A lane that is done computes the same bits again while others go on, and a row
// that is absent from a lane adds zeros. So no lane depends on its neighbours.
const (
	newtonRounds = 8
	// A row that is at its reference to within rounding could switch for ever. So in
	// later rounds a row counts as active a little above it, by this much more each time.
	leniency = 1e-14
	// After mostRounds the result is NaN. Stiff robots with many legs take about 1,000.
	mostRounds = 100_000
)

// unreachable is the reference of a row that is absent, and keeps it inactive.
const unreachable = -1e100

// memory is what a constraint keeps from one forward pass for the next.
type memory struct {
	present lanes.Flag
	active  []lanes.Flag
}

// guess makes a row active as it last was, or active if the constraint is new.
func (m memory) guess(row int, present lanes.Mask) {
	m.active[row].Set(present.AndNot(m.present.Get().AndNot(m.active[row].Get())))
}

// pivoting is one round of switching rows.
type pivoting struct {
	// single says to switch only the first wrong row.
	single lanes.Mask
	// allowance is how far above its reference a row is still active.
	allowance lanes.Value
	wrong     lanes.Flag
}

func (p *pivoting) revise(active []lanes.Flag, wanted []lanes.Mask) {
	found := p.wrong.Get()
	for i, want := range wanted {
		was := active[i].Get()
		wrong := want.Xor(was)
		active[i].Set(want.Xor(wrong.And(found.And(p.single))))
		found = found.Or(wrong)
	}
	p.wrong.Set(found)
}

// solver holds a robot's constraints while a kernel is recorded.
type solver struct {
	*Engine
	k            *lanes.Kernel
	active       lanes.Mask
	limits       []*limit
	frictions    []*friction
	patches      []*patch
	pairs        []*pair
	tendonLimits []tendonLimit
	// couplings lists those of the pairs and of the tendons' limits.
	couplings []*coupling
	// flags lists the memory of all constraints.
	flags []lanes.Flag
}

// newSolver declares the constraints, whose memory starts as recall gives it.
func (e *Engine) newSolver(k *lanes.Kernel, active lanes.Mask, recall func(i int) lanes.Mask) *solver {
	s := &solver{Engine: e, k: k, active: active, patches: e.patches()}
	flag := func() lanes.Flag {
		s.flags = append(s.flags, k.Flag(recall(len(s.flags))))
		return s.flags[len(s.flags)-1]
	}
	remember := func(rows int) memory {
		m := memory{present: flag()}
		for range rows {
			m.active = append(m.active, flag())
		}
		return m
	}
	couple := func(rows int) *coupling {
		s.couplings = append(s.couplings, &coupling{memory: remember(rows)})
		return s.couplings[len(s.couplings)-1]
	}
	for _, j := range e.joints {
		if j.Limit != nil {
			s.limits = append(s.limits, &limit{joint: j, memory: remember(1)})
		}
		if j.rubs() {
			s.frictions = append(s.frictions, newFriction(j, e.dofMobility[j.v], [2]lanes.Flag{flag(), flag()}))
		}
	}
	for _, p := range s.patches {
		for _, c := range p.contacts {
			c.memory = remember(c.Surface.rows())
		}
	}
	s.pairs = e.solidPairs()
	for _, p := range s.pairs {
		for range p.collider.contacts {
			p.contacts = append(p.contacts, &pairContact{coupling: couple(p.Surface.rows())})
		}
	}
	for i, tendon := range e.tendons {
		if tendon.Limit != nil {
			s.tendonLimits = append(s.tendonLimits, tendonLimit{i, couple(1)})
		}
	}
	return s
}

// prepare sets up the constraints' rows for one forward pass.
func (s *solver) prepare(t *tree, q, v []lanes.Value, links []link, tendons []line) {
	for _, p := range s.patches {
		s.preparePatch(p, t, links[p.dof])
	}
	for _, p := range s.pairs {
		s.preparePair(p, t)
	}
	for _, l := range s.tendonLimits {
		s.prepareTendonLimit(l, t, tendons[l.tendon])
	}
	for _, l := range s.limits {
		s.prepareLimit(l, q, v)
	}
	for _, f := range s.frictions {
		f.prepare(v[f.v])
	}
}

// solve returns the acceleration of each degree of freedom.
func (s *solver) solve(t *tree, links []link) []lanes.Value {
	coupled, result := newCoupled(s.k, s.couplings), newStash(s.k, len(links))
	round, wrong := s.k.Cell(), s.k.Flag(lanes.Mask{})
	round.Set(lanes.Const(1))
	repeat := func(last float64, murty lanes.Mask) {
		s.k.WhileAny(func() lanes.Mask {
			joints, inertias := t.accelerate(s.load(links))
			result.set(joints...)
			if len(s.couplings) > 0 {
				coupled.correct(result, inertias)
				joints = result.get()
			}
			n := round.Get()
			late := lanes.Const(newtonRounds).Less(n)
			wrong.Set(lanes.Mask{})
			s.revise(&pivoting{late.And(murty), late.Select(n.Scale(leniency), lanes.Value{}), wrong}, t, joints, coupled)
			round.Set(wrong.Get().Select(n.Plus(1), n))
			return wrong.Get().And(n.Less(lanes.Const(last)))
		})
	}
	// Murty's rule has a loop of its own, since it is seldom needed and slows every round.
	repeat(newtonRounds, lanes.Mask{})
	s.k.IfAny(wrong.Get(), func() { repeat(mostRounds, always) })
	a := result.get()
	a[0] = round.Get().Less(lanes.Const(mostRounds)).Select(a[0], lanes.Const(math.NaN()))
	return a
}

// revise switches the rows that some accelerations show to be wrong.
func (s *solver) revise(p *pivoting, t *tree, joints []lanes.Value, coupled coupled) {
	bodies := t.carried(joints)
	for _, l := range s.limits {
		l.revise(p, joints[l.v])
	}
	for _, patch := range s.patches {
		patch.each(s.k, func(_ int, c *contact) { c.revise(p, bodies[patch.dof]) })
	}
	coupled.revise(p)
	for _, f := range s.frictions {
		f.revise(p, joints[f.v], s.active)
	}
}

func (s *solver) preparePatch(p *patch, t *tree, rigid link) {
	p.inertia, p.bias = newStash(s.k, len(rigid.inertia)), newStash(s.k, len(rigid.bias))
	p.set(rigid)
	p.touching, p.any = nil, lanes.Mask{}
	for _, c := range p.contacts {
		touching := s.measure(c, t).And(s.active)
		p.touching, p.any = append(p.touching, touching), p.any.Or(touching)
		c.declare(s.k)
	}
	p.each(s.k, func(i int, c *contact) { s.prepareContact(c, t, p.touching[i]) })
	for i, c := range p.contacts {
		c.present.Set(p.touching[i])
	}
}

// load returns the links with the active rows added.
func (s *solver) load(rigid []link) []link {
	links := slices.Clone(rigid)
	for _, p := range s.patches {
		p.each(s.k, func(i int, c *contact) {
			if i == 0 {
				p.set(c.load(rigid[p.dof]))
			} else {
				p.set(c.load(p.get()))
			}
		})
		loaded := p.get()
		links[p.dof].inertia, links[p.dof].bias = loaded.inertia, loaded.bias
	}
	for _, l := range s.limits {
		l.load(&links[l.v])
	}
	for _, f := range s.frictions {
		f.load(&links[f.v])
	}
	return links
}

func (p *patch) set(l link) {
	p.inertia.set(l.inertia[:]...)
	p.bias.set(l.bias[:]...)
}

func (p *patch) get() link {
	return link{inertia: spatial.Inertia(p.inertia.get()), bias: spatial.Six(p.bias.get())}
}
