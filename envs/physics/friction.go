package physics

import "github.com/evolane/evolane/internal/numeric/lanes"

// friction is the constraint row of a joint with dry friction. While the joint
// sticks, the row acts like a limit's, in both directions. Once that would take
// more than the loss, it slips, and its force is the loss.
type friction struct {
	joint
	// slipping says that the force is the loss, or its negative.
	slipping [2]lanes.Flag
	row      response
	// toSlip is the lag behind the reference at which it slips, and turnRound what turning the force round makes up.
	toSlip, turnRound lanes.Value
	reference         lanes.Value
}

func (j joint) rubs() bool { return j.Friction != nil && !j.loss.IsZero() }

func newFriction(j joint, mobility lanes.Value, slipping [2]lanes.Flag) *friction {
	row := j.Friction.Softness.respond(lanes.Value{}, mobility)
	return &friction{joint: j, slipping: slipping, row: row, toSlip: j.loss.Div(row.weight), turnRound: j.loss.Scale(2).Mul(mobility)}
}

func (f *friction) prepare(velocity lanes.Value) { f.reference = velocity.Scale(-f.row.damping) }

// state returns the row's weight, which is 0 while it slips, and its force at no acceleration.
func (f *friction) state() (weight, force lanes.Value) {
	up, down, loss := f.slipping[0].Get(), f.slipping[1].Get(), f.loss
	return up.Or(down).Select(lanes.Value{}, f.row.weight), up.Select(loss, down.Select(loss.Neg(), f.row.weight.Mul(f.reference)))
}

func (f *friction) load(link *link) {
	weight, force := f.state()
	link.armature, link.effort = link.armature.Add(weight), link.effort.Add(force)
}

// revise lets a joint slip where it lags its reference too much to stick. One that slips the
// wrong way sticks next, unless it lags by more than turning its force round would make up.
// Rounds that switch a single row take no such short cut, which could cycle.
func (f *friction) revise(p *pivoting, acceleration lanes.Value, active lanes.Mask) {
	lag, toSlip := f.reference.Sub(acceleration), f.toSlip.Add(p.allowance)
	toTurn := p.single.Select(lanes.Const(-unreachable), toSlip.Add(f.turnRound))
	p.revise(f.slipping[:], []lanes.Mask{
		f.slipping[1].Get().Select(toTurn, toSlip).Less(lag).And(active),
		f.slipping[0].Get().Select(toTurn, toSlip).Less(lag.Neg()).And(active),
	})
}

// force returns the row's force on its joint.
func (f *friction) force(acceleration lanes.Value) lanes.Value {
	weight, force := f.state()
	return force.Sub(weight.Mul(acceleration))
}
