package physics

import (
	"fmt"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// checkMobility refuses the models whose equations no float64 can solve.
func (e *Engine) checkMobility(t *tree) error {
	for i, b := range e.model.Bodies {
		last := t.bodies[i].dof
		for n := range b.Joints {
			if m := e.dofMobility[last-n]; !(m > 0 && m < 1e12) {
				return fmt.Errorf("%s: the mass matrix is singular: a joint from here on moves no mass, or two make the same motion", b.Label)
			}
		}
	}
	for _, p := range e.model.Pairs {
		if e.pairMobility(p) < 1e-10 {
			g := e.model.Geoms[p.Second]
			if t.body(g.Body).dof == none {
				g = e.model.Geoms[p.First]
			}
			return unsupported(e.model.Bodies[g.Body].Label +
				`: its centre of mass cannot move, so its contacts would be infinitely hard: set contype="0" and conaffinity="0" on its geoms`)
		}
	}
	for _, tendon := range e.tendons {
		if tendon.Limit != nil && !(tendon.mobility >= 1e-10) {
			return unsupported(fmt.Sprintf("the tendon %.40q: no joint changes its length in the model's pose, so its limit would be infinitely hard", tendon.Name))
		}
	}
	return nil
}

// pairMobility returns the acceleration that a unit force between two geoms gives, roughly.
func (e *Engine) pairMobility(p Pair) (sum float64) {
	for _, geom := range []int{p.First, p.Second} {
		if body := e.model.Geoms[geom].Body; body != World {
			sum += e.bodyMobility[body]
		}
	}
	return sum
}

func (e *Engine) measureMobility(t *tree) {
	links := e.inertias(t)
	for i := range links {
		pushed := slices.Clone(links)
		pushed[i].effort = lanes.Const(1)
		joints, _ := t.accelerate(pushed)
		e.dofMobility = append(e.dofMobility, spatial.Numbers(joints[i])...)
	}
	e.bodyMobility = make([]float64, len(t.bodies))
	for i, b := range t.bodies {
		if b.dof == none {
			continue
		}
		if model := e.model.Bodies[i]; model.PointMass {
			e.bodyMobility[i] = 1 / model.Mass
			for n := range model.Joints {
				e.dofMobility[b.dof-n] = 1 / model.Mass
			}
			continue
		}
		center := b.at(e.model.Bodies[i].Center).position
		var sum lanes.Value
		for _, direction := range spatial.Identity() {
			pushed := slices.Clone(links)
			pushed[b.dof].bias = spatial.Six{}.AddForce(direction, center)
			joints, _ := t.accelerate(pushed)
			sum = sum.Sub(t.carried(joints)[b.dof].At(center).Dot(direction))
		}
		e.bodyMobility[i], _ = sum.Div(lanes.Const(3)).Constant()
	}
}
