package physics

import (
	"fmt"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// checkMobility refuses the models whose equations no float64 can solve.
func (e *Engine) checkMobility() error {
	t := e.atHome
	for i, b := range e.model.Bodies {
		last := t.bodies[i].dof
		for n := range b.Joints {
			if m, _ := e.dofMobility[last-n].Constant(); !(m > 0 && m < 1e12) {
				return fmt.Errorf("%s: the mass matrix is singular: a joint from here on moves no mass, or two make the same motion", b.Label)
			}
		}
	}
	for _, p := range e.model.Pairs {
		if m, _ := e.pairMobility(p).Constant(); m < 1e-10 {
			g := e.model.Geoms[p.Second]
			if t.body(g.Body).dof == none {
				g = e.model.Geoms[p.First]
			}
			return unsupported(e.model.Bodies[g.Body].Label +
				`: its centre of mass cannot move, so its contacts would be infinitely hard: set contype="0" and conaffinity="0" on its geoms`)
		}
	}
	for _, tendon := range e.tendons {
		if m, _ := tendon.mobility.Constant(); tendon.Limit != nil && !(m >= 1e-10) {
			return unsupported(fmt.Sprintf("the tendon %.40q: no joint changes its length in the model's pose, so its limit would be infinitely hard", tendon.Name))
		}
	}
	return nil
}

// pairMobility returns the acceleration that a unit force between two geoms gives, roughly.
func (e *Engine) pairMobility(p Pair) (sum lanes.Value) {
	for _, geom := range []int{p.First, p.Second} {
		if body := e.model.Geoms[geom].Body; body != World {
			sum = sum.Add(e.bodyMobility[body])
		}
	}
	return sum
}

// mobilities returns the places of those that some constraint needs.
func (e *Engine) mobilities() (places []*lanes.Value) {
	touching := map[int]bool{}
	for _, p := range e.model.Pairs {
		touching[e.model.Geoms[p.First].Body], touching[e.model.Geoms[p.Second].Body] = true, true
	}
	for i := range e.bodyMobility {
		if touching[i] {
			places = append(places, &e.bodyMobility[i])
		}
	}
	for _, j := range e.joints {
		if j.Limit != nil || j.rubs() {
			places = append(places, &e.dofMobility[j.v])
		}
	}
	for i, tendon := range e.tendons {
		if tendon.Limit != nil {
			places = append(places, &e.tendons[i].mobility)
		}
	}
	return places
}

func (e *Engine) measureMobility() {
	t := e.atHome
	_, inertias := t.accelerate(e.inertias(t))
	e.bodyMobility, e.dofMobility = make([]lanes.Value, len(t.bodies)), make([]lanes.Value, len(t.dofs))
	for i := range t.dofs {
		e.dofMobility[i], _ = inertias.respondTo(i, lanes.Const(1), spatial.Six{})
	}
	for i, b := range t.bodies {
		if b.dof == none {
			continue
		}
		if model := e.model.Bodies[i]; model.PointMass && e.bulks[i].center == spatial.NewVec(model.Center.Position) {
			e.bodyMobility[i] = lanes.Const(1).Div(e.bulks[i].mass)
			for n := range model.Joints {
				e.dofMobility[b.dof-n] = e.bodyMobility[i]
			}
			continue
		}
		center := e.centre(t, i).position
		var sum lanes.Value
		for _, direction := range spatial.Identity() {
			_, acceleration := inertias.respondTo(b.dof, lanes.Value{}, spatial.Six{}.AddForce(direction, center))
			sum = sum.Sub(acceleration.At(center).Dot(direction))
		}
		e.bodyMobility[i] = sum.Div(lanes.Const(3))
	}
	for i, l := range e.stretch(t, spatial.Constants(e.home)) {
		e.tendons[i].mobility = spatial.Dot(lanes.Value{}, l.jacobian, inertias.respond(l.jacobian))
	}
}
