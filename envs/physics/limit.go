package physics

import "github.com/evolane/evolane/internal/numeric/lanes"

// stop is the constraint row of a joint or tendon with a range.
type stop struct {
	violated lanes.Mask
	// sign is the row's Jacobian by the position: 1 at the low end, and −1 at the high one.
	sign, weight, reference lanes.Value
}

func (l *Limit) stop(position, velocity, mobility lanes.Value, active lanes.Mask) stop {
	below, above := lanes.Const(l.Low).Sub(position), position.Plus(-l.High)
	depth := below.Max(above)
	violated := lanes.Const(0).Less(depth).And(active)
	r := l.Softness.respond(depth, mobility)
	sign := above.Less(below).Select(lanes.Const(1), lanes.Const(-1))
	reference := violated.Select(r.spring, lanes.Const(unreachable)).Sub(sign.Mul(velocity).Scale(r.damping))
	return stop{violated, sign, r.weight, reference}
}

// limit is the constraint of a joint with a range.
type limit struct {
	joint
	memory
	stop
}

// prepareLimit sets up a limit's row for one forward pass.
func (s *solver) prepareLimit(l *limit, q, v []lanes.Value) {
	l.stop = l.Limit.stop(q[l.q], v[l.v], s.dofMobility[l.v], s.active)
	l.guess(0, l.violated)
	l.present.Set(l.violated)
}

// tendonLimit is the constraint of a tendon with a range.
type tendonLimit struct {
	tendon int
	*coupling
}

func (s *solver) prepareTendonLimit(l tendonLimit, t *tree, line line) {
	tendon := s.tendons[l.tendon]
	row := tendon.Limit.stop(line.length, t.rate(line.jacobian), tendon.mobility, s.active)
	l.declare(s.k, len(t.dofs))
	s.k.IfAny(row.violated, func() {
		l.add(addScaled(make([]lanes.Value, len(t.dofs)), line.jacobian, row.sign), row.weight, row.reference, row.violated)
	})
	l.present.Set(row.violated)
}

// load adds the row to its joint's equation, where it is active.
func (l *limit) load(link *link) {
	weight := l.active[0].Get().Select(l.weight, lanes.Value{})
	link.armature = link.armature.Add(weight)
	link.effort = link.effort.Add(weight.Mul(l.sign.Mul(l.reference)))
}

func (l *limit) revise(p *pivoting, acceleration lanes.Value) {
	p.revise(l.active[:1], []lanes.Mask{l.sign.Mul(acceleration).Sub(p.allowance).Less(l.reference)})
}

// force returns the row's force on its joint.
func (l *limit) force(acceleration lanes.Value) lanes.Value {
	return l.active[0].Get().Select(l.sign.Mul(l.reference).Sub(acceleration).Mul(l.weight), lanes.Value{})
}
