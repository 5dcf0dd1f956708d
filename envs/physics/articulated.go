package physics

import (
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// articulated is the part of a solve that depends on the inertias alone.
type articulated struct {
	*tree
	// inverse is the acceleration that a unit force gives a joint whose parent is
	// held, and coupling the force that the parent then feels.
	inverse  []lanes.Value
	coupling []spatial.Six
}

// accelerate solves the links' equations by Featherstone's articulated-body
// algorithm, and returns the acceleration of each degree of freedom. All of a tree
// is in one frame, so nothing is transformed from link to link.
func (t *tree) accelerate(links []link) ([]lanes.Value, articulated) {
	links = slices.Clone(links)
	joints := make([]lanes.Value, len(links))
	a := articulated{t, make([]lanes.Value, len(links)), make([]spatial.Six, len(links))}

	// From the leaves in: what a subtree feels like through its joint.
	for i, d := range slices.Backward(t.dofs) {
		l := links[i]
		u := l.inertia.Apply(d.axis)
		a.inverse[i] = lanes.Const(1).Div(spatial.Dot(l.armature, d.axis[:], u[:]))
		effort := l.unbalanced(d)
		a.coupling[i], joints[i] = spatial.Six{}.AddScaled(u, a.inverse[i]), effort.Mul(a.inverse[i]).Rounded()
		if d.parent != none {
			parent := &links[d.parent]
			parent.bias = parent.bias.Add(l.bias.AddScaled(a.coupling[i], effort))
			parent.inertia = parent.inertia.AddReduced(l.inertia, a.coupling[i], u)
		}
	}
	return a.giveWay(joints), a
}

// unbalanced returns the force on a link's joint that its bias leaves.
func (l link) unbalanced(d dof) lanes.Value {
	return spatial.Dot(l.effort.Neg(), d.axis[:], l.bias[:]).Neg()
}

// giveWay goes from the roots out, and lets each joint give way to its parent's acceleration.
func (a articulated) giveWay(joints []lanes.Value) []lanes.Value {
	bodies := make([]spatial.Six, len(joints))
	for i, d := range a.dofs {
		if d.parent != none {
			bodies[i] = bodies[d.parent]
		}
		joints[i] = spatial.Dot(joints[i].Neg(), a.coupling[i][:], bodies[i][:]).Neg()
		bodies[i] = bodies[i].AddScaled(d.axis, joints[i])
	}
	return joints
}

// respond returns the accelerations that further forces on the joints add.
func (a articulated) respond(efforts []lanes.Value) []lanes.Value {
	return a.respondWith(efforts, make([]spatial.Six, len(efforts)))
}

// respondTo returns what a force on one joint and a bias of its link add to the accelerations of those two.
// It visits only the joints that carry the link.
func (a articulated) respondTo(i int, effort lanes.Value, bias spatial.Six) (lanes.Value, spatial.Six) {
	var path []int
	for ; i != none; i = a.dofs[i].parent {
		path = append(path, i)
	}
	chain, last := articulated{tree: &tree{}}, len(path)-1
	for n, i := range slices.Backward(path) {
		chain.dofs = append(chain.dofs, dof{parent: last - n - 1, axis: a.dofs[i].axis})
		chain.inverse, chain.coupling = append(chain.inverse, a.inverse[i]), append(chain.coupling, a.coupling[i])
	}
	joints := chain.respondWith(append(make([]lanes.Value, last), effort), append(make([]spatial.Six, last), bias))
	return joints[last], chain.carried(joints)[last]
}

// respondWith is [articulated.respond] with further biases of the links, which it changes.
func (a articulated) respondWith(efforts []lanes.Value, biases []spatial.Six) []lanes.Value {
	joints := make([]lanes.Value, len(efforts))
	for i, d := range slices.Backward(a.dofs) {
		effort := link{bias: biases[i], effort: efforts[i]}.unbalanced(d)
		joints[i] = effort.Mul(a.inverse[i]).Rounded()
		if d.parent != none {
			biases[d.parent] = biases[d.parent].Add(biases[i].AddScaled(a.coupling[i], effort))
		}
	}
	return a.giveWay(joints)
}

// carried returns what the joints' accelerations add to that of each link.
func (t *tree) carried(joints []lanes.Value) []spatial.Six {
	bodies := make([]spatial.Six, len(joints))
	for i, d := range t.dofs {
		if d.parent != none {
			bodies[i] = bodies[d.parent]
		}
		bodies[i] = bodies[i].AddScaled(d.axis, joints[i])
	}
	return bodies
}
