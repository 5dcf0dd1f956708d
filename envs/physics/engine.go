package physics

import (
	"errors"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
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
	tendons                   []tendon
	// motors are the model's, with their damping ratios worked out.
	motors []Motor
}

// joint is a joint with the index of its first position and of its first velocity.
type joint struct {
	Joint
	q, v int
}

// New prepares a model whose fields are as their comments say, such as one from package mjcf.
// If MuJoCo could run a model that is refused, the error is an [errors.ErrUnsupported].
func New(model Model) (*Engine, error) {
	e := &Engine{model: model, home: model.Home()}
	positions := 0
	for _, body := range model.Bodies {
		for _, j := range body.Joints {
			e.joints = append(e.joints, joint{j, positions, e.velocities})
			positions, e.velocities = positions+len(body.home(j)), e.velocities+j.Type.Velocities()
		}
	}
	t := e.still(e.home)
	if err := e.checkSize(t); err != nil {
		return nil, err
	}
	e.measureMobility(t)
	e.measureTendons(t)
	e.tuneMotors(t)
	return e, e.checkMobility(t)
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
