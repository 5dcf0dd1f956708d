package physics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// A row that ties two links together does not fit into the inertia of either. So each
// round first solves without such rows, with the matrix A, for accelerations a. The
// forces f of the active ones, which have the Jacobian J, then follow from
//
//	(1/weight + J·A⁻¹·Jᵀ)·f = reference − J·a
//
// by conjugate gradients. That takes about an iteration for each active row, and there
// are seldom more than a few. It needs no matrix, and so no bound on how many there are.
const (
	// A lane is done when its residual has shrunk to this share, which is about rounding.
	shrunk = 1e-14
	// After mostIterations the result is NaN.
	mostIterations = 10_000
)

// coupling is a constraint whose rows are solved in that way.
type coupling struct {
	memory
	// rows holds those of the declared ones that are in use.
	rows, declared []*coupledRow
}

type coupledRow struct {
	active                        lanes.Flag
	jacobian                      *parcel
	weight, compliance, reference lanes.Var
	// search is the direction in which the force changes next, and image what that does to the residual.
	force, residual, search, image lanes.Var
}

// declare makes room for the rows of one forward pass.
func (c *coupling) declare(k *lanes.Kernel, dofs int) {
	c.rows, c.declared = nil, nil
	for _, active := range c.active {
		c.declared = append(c.declared, &coupledRow{active, newParcel(k, dofs), k.Cell(), k.Cell(), k.Cell(), k.Cell(), k.Cell(), k.Cell(), k.Cell()})
	}
}

// add sets up the next row.
func (c *coupling) add(jacobian []lanes.Value, weight, reference lanes.Value, present lanes.Mask) {
	c.guess(len(c.rows), present)
	row := c.declared[len(c.rows)]
	c.rows = c.declared[:len(c.rows)+1]
	row.jacobian.set(jacobian...)
	row.weight.Set(weight)
	row.compliance.Set(lanes.Const(1).Div(weight))
	row.reference.Set(reference)
}

// step returns the force that would remove the row's residual if no link gave way.
func (r *coupledRow) step() lanes.Value {
	return r.active.Get().Select(r.residual.Get().Mul(r.weight.Get()), lanes.Value{})
}

// push adds the joints' forces from a force of the row.
func (r *coupledRow) push(efforts stash, force lanes.Value) {
	for i, x := range r.jacobian.get() {
		if !x.IsZero() {
			efforts[i].Set(efforts[i].Get().Add(x.Mul(force)))
		}
	}
}

// coupled is a tree of couplings, so that a walk skips many absent ones at a time.
type coupled struct {
	k *lanes.Kernel
	// present holds where any below is.
	present  lanes.Mask
	rows     []*coupledRow
	branches []coupled
}

func newCoupled(k *lanes.Kernel, couplings []*coupling) coupled {
	const branches = 6
	c := coupled{k: k}
	switch len(couplings) {
	case 0:
	case 1:
		c.present, c.rows = couplings[0].present.Get(), couplings[0].rows
	default:
		for some := range slices.Chunk(couplings, (len(couplings)+branches-1)/branches) {
			branch := newCoupled(k, some)
			c.present, c.branches = c.present.Or(branch.present), append(c.branches, branch)
		}
	}
	return c
}

// each visits the rows of the couplings that are present in any lane.
func (c coupled) each(visit func(r *coupledRow)) {
	if len(c.rows)+len(c.branches) == 0 {
		return
	}
	c.k.IfAny(c.present, func() {
		for _, r := range c.rows {
			visit(r)
		}
		for _, branch := range c.branches {
			branch.each(visit)
		}
	})
}

// sum adds up a term of each row.
func (c coupled) sum(term func(r *coupledRow) lanes.Value) lanes.Value {
	sum := stashed(c.k, make([]lanes.Value, 1))[0]
	c.each(func(r *coupledRow) { sum.Set(term(r).Add(sum.Get())) })
	return sum.Get()
}

// correct adds the effect of the active rows to the joints' accelerations.
func (c coupled) correct(joints stash, inertias articulated) {
	c.k.IfAny(c.present, func() {
		start := joints.get()
		first := c.sum(func(r *coupledRow) lanes.Value {
			r.residual.Set(r.reference.Get().Sub(spatial.Dot(lanes.Value{}, r.jacobian.get(), start)))
			stash{r.force, r.search}.set(lanes.Value{}, lanes.Value{})
			return r.step().Mul(r.residual.Get())
		})
		enough := first.Scale(shrunk * shrunk)
		c.k.IfAny(enough.Less(first), func() {
			// size measures the residual, and keep is the share of the last search in the next.
			state := stashed(c.k, []lanes.Value{first, {}, {}})
			size, keep, count := state[0], state[1], state[2]
			c.k.WhileAny(func() lanes.Mask {
				before := size.Get()
				going := enough.Less(before)
				after := c.iterate(joints, inertias, before, keep.Get(), going)
				state.set(after, going.Select(after.Div(before), lanes.Value{}), count.Get().Plus(1))
				return enough.Less(after).And(count.Get().Less(lanes.Const(mostIterations)))
			})
			joints[0].Set(enough.Less(size.Get()).Select(lanes.Const(math.NaN()), joints[0].Get()))
		})
	})
}

// iterate takes one step in the lanes that are still going, and returns the new size of the residual.
func (c coupled) iterate(joints stash, inertias articulated, size, keep lanes.Value, going lanes.Mask) lanes.Value {
	efforts := stashed(c.k, make([]lanes.Value, len(joints)))
	c.each(func(r *coupledRow) {
		r.search.Set(r.step().Add(keep.Mul(r.search.Get())))
		r.push(efforts, r.search.Get())
	})
	response := inertias.respond(efforts.get())
	curvature := c.sum(func(r *coupledRow) lanes.Value {
		r.image.Set(spatial.Dot(r.search.Get().Mul(r.compliance.Get()), r.jacobian.get(), response))
		return r.search.Get().Mul(r.image.Get())
	})
	length := going.Select(size.Div(curvature), lanes.Value{})
	joints.set(addScaled(joints.get(), response, length)...)
	return c.sum(func(r *coupledRow) lanes.Value {
		r.force.Set(r.force.Get().Add(length.Mul(r.search.Get())))
		r.residual.Set(r.residual.Get().Sub(length.Mul(r.image.Get())))
		return r.step().Mul(r.residual.Get())
	})
}

func (c coupled) revise(p *pivoting) {
	c.each(func(r *coupledRow) {
		shortfall := r.residual.Get().Add(r.force.Get().Mul(r.compliance.Get()))
		p.revise([]lanes.Flag{r.active}, []lanes.Mask{p.allowance.Neg().Less(shortfall)})
	})
}
