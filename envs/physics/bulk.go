package physics

import (
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// bulk is how a body's mass is spread, in the body's frame.
type bulk struct {
	mass, meanMoment lanes.Value
	center           spatial.Vec

	// The rest follows from those. The moments are on the axes of the body's Center.
	moments spatial.Mat
	drag    drag
}

func (b Body) meanMoment() float64 { return (b.Moments[0][0] + b.Moments[1][1] + b.Moments[2][2]) / 3 }

func (b Body) bulk() bulk {
	return bulk{mass: lanes.Const(b.Mass), meanMoment: lanes.Const(b.meanMoment()), center: spatial.NewVec(b.Center.Position)}
}

func (e *Engine) deriveBulks() {
	e.homeInertias = make([]spatial.Inertia, e.velocities)
	for i, model := range e.model.Bodies {
		b := &e.bulks[i]
		b.moments = spatial.Diagonal(spatial.Vec{b.meanMoment, b.meanMoment, b.meanMoment})
		if own := model.meanMoment(); own > 0 {
			scale := b.meanMoment.Div(lanes.Const(own))
			for n, row := range model.Moments {
				b.moments[n] = spatial.NewVec(row).Times(scale)
			}
		}
		b.drag = e.model.Fluid.drag(*b)
		if dof := e.atHome.bodies[i].dof; dof != none {
			e.homeInertias[dof] = e.addBody(e.homeInertias[dof], e.atHome, i)
		}
	}
}

func (e *Engine) addBody(sum spatial.Inertia, t *tree, body int) spatial.Inertia {
	center := e.centre(t, body)
	return sum.AddBody(e.bulks[body].mass, center.position, center.rotation, e.bulks[body].moments)
}

// centre returns where a body's centre of mass is in its tree's frame, with the axes of its moments.
func (e *Engine) centre(t *tree, body int) pose {
	return t.bodies[body].shifted(e.bulks[body].center, e.model.Bodies[body].Center)
}
