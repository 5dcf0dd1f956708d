package physics

import (
	"cmp"
	"errors"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Engine is a model with what follows from it. It is immutable. Its values
// are constants, unless it comes from [Engine.With].
type Engine struct {
	model      Model
	home       []float64
	velocities int
	// atHome is the robot in the model's pose, in constants.
	atHome *tree
	// homeInertias holds that of each link there.
	homeInertias []spatial.Inertia

	// bulks has an entry for each body, and joints for each of their joints.
	bulks         []bulk
	joints        []joint
	geomFrictions []lanes.Value
	pairings      []pairing
	tendons       []tendon
	motors        []motor
	// bodyMobility and dofMobility are MuJoCo's invweight0: the acceleration that
	// a unit force gives in the home pose. They scale the constraints' softness.
	bodyMobility, dofMobility []lanes.Value
}

// joint is a joint with the index of its first position and of its first velocity, and its parameters.
type joint struct {
	Joint
	q, v                          int
	zero, damping, armature, loss lanes.Value
}

// New prepares a model whose fields are as their comments say, such as one from package mjcf.
// If MuJoCo could run a model that is refused, the error is an [errors.ErrUnsupported].
func New(model Model) (*Engine, error) {
	e := &Engine{model: model, home: model.Home()}
	positions := 0
	for _, body := range model.Bodies {
		e.bulks = append(e.bulks, body.bulk())
		for _, j := range body.Joints {
			own := joint{j, positions, e.velocities, lanes.Const(j.Reference), lanes.Const(j.Damping), lanes.Const(j.Armature), lanes.Value{}}
			if j.Friction != nil {
				own.loss = lanes.Const(j.Friction.Loss)
			}
			e.joints = append(e.joints, own)
			positions, e.velocities = positions+len(body.home(j)), e.velocities+j.Type.Velocities()
		}
	}
	for _, g := range model.Geoms {
		e.geomFrictions = append(e.geomFrictions, lanes.Const(g.Friction))
	}
	e.atHome = e.still(e.home)
	e.deriveBulks()
	e.measureTendons()
	e.measureMobility()
	e.derivePairings()
	e.tuneMotors()
	return e, cmp.Or(e.checkSize(), e.checkMobility())
}

// unsupported is the refusal of a model that MuJoCo can run.
type unsupported string

func (u unsupported) Error() string { return string(u) }
func (unsupported) Unwrap() error   { return errors.ErrUnsupported }

// Model returns the model, which the caller must not change.
func (e *Engine) Model() Model { return e.model }

// still returns the robot without motion, in constants.
func (e *Engine) still(q []float64) *tree {
	return e.kinematics(spatial.Constants(q), make([]lanes.Value, e.velocities))
}

// Home returns the positions at which every body has its pose, MuJoCo's qpos0.
func (m Model) Home() (q []float64) {
	for _, body := range m.Bodies {
		for _, j := range body.Joints {
			q = append(q, body.home(j)...)
		}
	}
	return q
}

func (b Body) home(j Joint) []float64 {
	if j.Type == Free {
		return slices.Concat(b.Pose.Position[:], b.Pose.Rotation[:])
	}
	return []float64{j.Reference}
}

// Home returns [Model.Home].
func (e *Engine) Home() []float64 { return slices.Clone(e.home) }

// Velocities returns the number of velocities.
func (e *Engine) Velocities() int { return e.velocities }
