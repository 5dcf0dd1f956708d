package spatial

import "github.com/evolane/evolane/internal/numeric/lanes"

// Six is a motion or a force, as in Featherstone's Rigid Body Dynamics
// Algorithms: the angular part, then the linear part at the frame's origin.
type Six [6]lanes.Value

// Join returns the motion or force with these parts.
func Join(angular, linear Vec) Six { return Six(append(angular[:], linear[:]...)) }

// Angular returns the angular part.
func (a Six) Angular() Vec { return Vec(a[:3]) }

// Linear returns the linear part.
func (a Six) Linear() Vec { return Vec(a[3:]) }

// AddScaled returns a + s·b.
func (a Six) AddScaled(b Six, s lanes.Value) Six {
	for i := range a {
		a[i] = a[i].Add(b[i].Mul(s))
	}
	return a
}

// Add returns a + b.
func (a Six) Add(b Six) Six { return a.AddScaled(b, lanes.Const(1)) }

// At returns the linear part of a motion at a point.
func (a Six) At(point Vec) Vec { return a.Linear().AddCross(a.Angular(), point) }

// AddForce returns the force a, plus one that acts through a point.
func (a Six) AddForce(force, point Vec) Six {
	return Join(a.Angular().AddCross(point, force), a.Linear().Add(force))
}

// AddMotionRate returns a plus the rate of change of a motion m that is carried along at velocity v.
func (a Six) AddMotionRate(v, m Six) Six {
	return Join(
		a.Angular().AddCross(v.Angular(), m.Angular()),
		a.Linear().AddCross(v.Angular(), m.Linear()).AddCross(v.Linear(), m.Angular()),
	)
}

// AddForceRate returns a plus the rate of change of a force f that is carried along at velocity v.
func (a Six) AddForceRate(v, f Six) Six {
	return Join(
		a.Angular().AddCross(v.Angular(), f.Angular()).AddCross(v.Linear(), f.Linear()),
		a.Linear().AddCross(v.Angular(), f.Linear()),
	)
}

// Inertia is the symmetric 6×6 matrix that takes a motion to a force, as its lower triangle.
type Inertia [21]lanes.Value

func entry(i, j int) int { return max(i, j)*(max(i, j)+1)/2 + min(i, j) }

// Apply returns m·v.
func (m Inertia) Apply(v Six) Six {
	var product Six
	for i := range product {
		for j := range v {
			product[i] = product[i].Add(m[entry(i, j)].Mul(v[j]))
		}
	}
	return product
}

// AddReduced returns m + n − a·bᵀ, for parallel a and b.
func (m Inertia) AddReduced(n Inertia, a, b Six) Inertia {
	for i := range a {
		for j := range i + 1 {
			e := entry(i, j)
			m[e] = m[e].Add(n[e].Sub(a[i].Mul(b[j])))
		}
	}
	return m
}

// AddPoint returns m plus a point whose mass, a symmetric matrix, may depend on the direction.
func (m Inertia) AddPoint(mass Mat, point Vec) Inertia {
	moment := Mat{point.Cross(mass[0]), point.Cross(mass[1]), point.Cross(mass[2])}.Transposed()
	for i := range 3 {
		row := Vec{m[entry(i, 0)], m[entry(i, 1)], m[entry(i, 2)]}.AddCross(point, moment[i])
		for j := range 3 {
			m[entry(i, 3+j)] = m[entry(i, 3+j)].Add(moment[i][j])
			if j <= i {
				m[entry(i, j)] = row[j]
				m[entry(3+i, 3+j)] = m[entry(3+i, 3+j)].Add(mass[i][j])
			}
		}
	}
	return m
}

// AddBody returns m plus a rigid body, whose moments about its centre are given on its own axes.
func (m Inertia) AddBody(mass lanes.Value, center Vec, axes, moments Mat) Inertia {
	// A multiple of the identity is the same on all axes. Without it, a capsule has one moment left.
	common := moments[0][0]
	for i := range moments {
		if moments[i][i] == common {
			moments[i][i] = lanes.Value{}
		} else {
			moments[i][i] = moments[i][i].Sub(common)
		}
	}
	turned := axes.Mul(moments)
	for i := range 3 {
		m[entry(i, i)] = m[entry(i, i)].Add(common)
		for j := range i + 1 {
			m[entry(i, j)] = Dot(m[entry(i, j)], turned[i][:], axes[j][:])
		}
	}
	return m.AddPoint(Diagonal(Vec{mass, mass, mass}), center)
}

// Moments returns the angular block, which is the moments of inertia about the frame's origin.
func (m Inertia) Moments() Mat {
	var moments Mat
	for i := range moments {
		moments[i] = Vec{m[entry(i, 0)], m[entry(i, 1)], m[entry(i, 2)]}
	}
	return moments
}
