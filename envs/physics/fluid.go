package physics

import (
	"math"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// drag holds a body's resistance to motion along each of its principal axes, and to a spin about it.
type drag struct{ along, about [3]resistance }

// resistance holds the factors of a speed and of its square.
type resistance struct{ linear, quadratic lanes.Value }

// drag takes a body for the box that has the same inertia, so its moments must be the principal ones.
func (f Fluid) drag(b bulk) (d drag) {
	side := b.boxSides()
	diameter := side[0].Add(side[1]).Add(side[2]).Div(lanes.Const(3))
	fourth := func(x lanes.Value) lanes.Value { return x.Mul(x).Mul(x).Mul(x) }
	for n := range side {
		u, w := side[(n+1)%3], side[(n+2)%3]
		d.along[n] = resistance{diameter.Scale(3 * math.Pi).Scale(f.Viscosity), u.Scale(f.Density).Mul(w).Scale(0.5)}
		d.about[n] = resistance{
			diameter.Scale(math.Pi).Mul(diameter).Mul(diameter).Scale(f.Viscosity),
			side[n].Scale(f.Density).Mul(fourth(u).Add(fourth(w))).Scale(1.0 / 64),
		}
	}
	return d
}

// boxSides returns the sides of the box with the body's mass and moments, which are 0 without a mass.
func (b bulk) boxSides() (sides spatial.Vec) {
	for i := range sides {
		j, k := (i+1)%3, (i+2)%3
		sides[i] = lanes.Const(tiny).Max(b.moments[j][j].Add(b.moments[k][k]).Sub(b.moments[i][i])).Div(b.mass).Scale(6).Sqrt()
	}
	return pick(b.mass.Less(lanes.Const(tiny)), spatial.Vec{}, sides)
}

// addDrag adds the fluid's forces.
func (e *Engine) addDrag(t *tree, links []link) {
	for i, b := range t.bodies {
		own := e.bulks[i].drag
		if b.dof == none || own == (drag{}) {
			continue
		}
		center, motion := e.centre(t, i), t.dofs[b.dof].velocity
		ontoBox := center.rotation.Transposed()
		spin := ontoBox.Apply(motion.Angular())
		speed := ontoBox.Apply(motion.At(center.position).Add(b.frame.drift).Sub(b.frame.fromWorld(spatial.NewVec(e.model.Fluid.Wind))))

		var force, torque spatial.Vec
		for n := range force {
			force[n], torque[n] = own.along[n].force(speed[n]), own.about[n].force(spin[n])
		}
		links[b.dof].bias = links[b.dof].bias.
			Add(spatial.Join(center.rotation.Apply(torque), spatial.Vec{})).
			AddForce(center.rotation.Apply(force), center.position)
	}
}

// force returns the force that it takes to keep up a speed.
func (r resistance) force(speed lanes.Value) lanes.Value {
	return speed.Abs().Mul(r.quadratic).Add(r.linear).Mul(speed)
}
