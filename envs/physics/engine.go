package physics

import (
	"fmt"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/lanes"
)

// Engine is a model with the constants that follow from it. It is immutable.
type Engine struct {
	model Model
	// joints lists the joints of all bodies.
	joints     []joint
	home       []float64
	velocities int
	// bodyMobility and dofMobility are MuJoCo's invweight0: the acceleration that
	// a unit force gives in the home pose. They scale the constraints' softness.
	bodyMobility, dofMobility []float64
}

// joint is a joint with the index of its first position and of its first velocity.
type joint struct {
	Joint
	q, v int
}

// New prepares a model whose fields are as their comments say, such as one from package mjcf.
func New(model Model) (*Engine, error) {
	e := &Engine{model: model}
	for _, body := range model.Bodies {
		for _, j := range body.Joints {
			e.joints = append(e.joints, joint{j, len(e.home), e.velocities})
			if j.Type == Free {
				e.home = slices.Concat(e.home, body.Pose.Position[:], body.Pose.Rotation[:])
			} else {
				e.home = append(e.home, j.Reference)
			}
			e.velocities += j.Type.Velocities()
		}
	}
	t := e.still(e.home)
	e.measureMobility(t)
	return e, e.checkMobility(t)
}

// still returns the robot without motion, in constants.
func (e *Engine) still(q []float64) *tree {
	return e.kinematics(spatial.Constants(q), make([]lanes.Value, e.velocities))
}

// checkMobility refuses the models whose equations no float64 can solve.
func (e *Engine) checkMobility(t *tree) error {
	for i, b := range e.model.Bodies {
		last := t.bodies[i].dof
		for n := range b.Joints {
			if m := e.dofMobility[last-n]; !(m > 0 && m < 1e12) {
				return fmt.Errorf("%s: the mass matrix is singular: a joint from here on moves no mass, or two make the same motion", b.Label)
			}
		}
		touches := slices.ContainsFunc(b.Geoms, func(g Geom) bool { return g.Surface != nil })
		if touches && e.bodyMobility[i] < 1e-10 {
			return fmt.Errorf(`%s: its centre of mass cannot move, so its contact with the floor would be infinitely hard: set contype="0" and conaffinity="0" on its geoms`, b.Label)
		}
	}
	return nil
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
			_, bodies := t.accelerate(pushed)
			sum = sum.Sub(bodies[b.dof].At(center).Dot(direction))
		}
		e.bodyMobility[i], _ = sum.Div(lanes.Const(3)).Constant()
	}
}

// Home returns the positions at which every body has its pose, MuJoCo's qpos0.
func (e *Engine) Home() []float64 { return slices.Clone(e.home) }

// Velocities returns the number of velocities.
func (e *Engine) Velocities() int { return e.velocities }

// Motors returns the model's motors.
func (e *Engine) Motors() []Motor { return slices.Clone(e.model.Motors) }

// Timestep returns the length of a step, in seconds.
func (e *Engine) Timestep() float64 { return e.model.Timestep }

// Mobility returns MuJoCo's translational body_invweight0, without the world's,
// and its dof_invweight0, without averaging over a free joint.
func (e *Engine) Mobility() (bodies, dofs []float64) {
	return slices.Clone(e.bodyMobility), slices.Clone(e.dofMobility)
}

// Shape is a geom in the world's frame.
type Shape struct {
	From, To [3]float64
	Radius   float64
	// Moves is false for a part of the scenery.
	Moves bool
}

// Shapes returns where the geoms are at the positions q, with the floor at z = 0.
func (e *Engine) Shapes(q []float64) []Shape {
	var shapes []Shape
	for i, b := range e.still(q).bodies {
		origin := b.frame.origin
		origin[2] = origin[2].Plus(-e.model.FloorHeight)
		for _, geom := range e.model.Bodies[i].Geoms {
			end := func(side float64) [3]float64 {
				return origin.AddProduct(b.frame.axes, b.point(geom.end(side))).Numbers()
			}
			shapes = append(shapes, Shape{end(-1), end(1), geom.Radius, b.dof != none})
		}
	}
	return shapes
}
