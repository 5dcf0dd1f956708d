package physics

import (
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// fromWorld turns a vector from the world's axes onto the frame's.
func (f *frame) fromWorld(v spatial.Vec) spatial.Vec { return f.axes.Transposed().Apply(v) }

// in returns where the frame is in another.
func (f *frame) in(other *frame) pose {
	if f == other {
		return pose{rotation: spatial.Identity()}
	}
	return pose{other.fromWorld(f.origin.Sub(other.origin)), other.axes.Transposed().Mul(f.axes)}
}

// place returns a pose on a body in some frame.
func (b body) place(local Pose, f *frame) pose { return b.frame.carry(b.at(local), f) }

// carry takes a pose from the frame into another.
func (f *frame) carry(p pose, other *frame) pose {
	outer := f.in(other)
	return pose{outer.point(p.position), outer.rotation.Mul(p.rotation)}
}

// pull is a force through a point, in some frame.
type pull struct {
	*frame
	point, force spatial.Vec
}

// on returns the pull in a body's frame.
func (p pull) on(b body) spatial.Six {
	outer := p.in(b.frame)
	return spatial.Six{}.AddForce(outer.rotation.Apply(p.force), outer.point(p.point))
}

// project adds to the joints' forces those of a pull on one body, and of the opposite
// pull on another. That is also the Jacobian of the bodies' relative motion along it.
func (t *tree) project(efforts []lanes.Value, p pull, to, from body) {
	t.eachBetween(to.dof, from.dof, func(i int, first bool) {
		if first {
			force := p.on(to)
			efforts[i] = spatial.Dot(efforts[i], t.dofs[i].axis[:], force[:])
		} else {
			force := p.on(from)
			efforts[i] = spatial.Dot(efforts[i].Neg(), t.dofs[i].axis[:], force[:]).Neg()
		}
	})
}

// eachBetween visits the degrees of freedom that carry one of two links but not the other.
func (t *tree) eachBetween(a, b int, visit func(i int, carriesA bool)) {
	for a != b {
		if a > b {
			visit(a, true)
			a = t.dofs[a].parent
		} else {
			visit(b, false)
			b = t.dofs[b].parent
		}
	}
}

// rate returns the velocity along a Jacobian.
func (t *tree) rate(jacobian []lanes.Value) (sum lanes.Value) {
	for i, d := range t.dofs {
		sum = sum.Add(jacobian[i].Mul(d.rate))
	}
	return sum
}
