// Package physics is a rigid-body engine for robots on a flat floor. It computes
// what MuJoCo 3.3.2 computes for them, and a robot is data: a [Model].
//
// The engine does not step a robot itself. It records the arithmetic of a step,
// with the model's constants folded in, for package lanes to run on many episodes
// at once. The stages follow the Computation chapter of MuJoCo's manual:
//
//	kinematics.go  poses, and each degree of freedom's axis
//	dynamics.go    inertias, and the forces of gravity, motion, motors and springs
//	contact.go     where the robot touches the floor
//	limit.go       joints beyond their range
//	softness.go    the weight and reference acceleration of a constraint
//	solve.go       the accelerations that the constraints allow
//	integrate.go   Euler and Runge-Kutta steps
//
// It departs from MuJoCo in method, not in result. It never forms the mass matrix
// or a Jacobian: a contact enters as extra inertia of its body, and articulated.go
// solves in time proportional to the number of joints.
package physics

// Model is a robot and its world, in SI units.
type Model struct {
	Timestep   float64
	Integrator Integrator
	Gravity    [3]float64
	// FloorHeight is the z of the level plane that geoms may touch.
	FloorHeight float64
	// Bodies lists parents before their children. Positions and velocities are in
	// the order of their joints.
	Bodies []Body
	Motors []Motor
}

// Integrator is a way to advance time.
type Integrator int

// The integrators.
const (
	// Euler is semi-implicit, and implicit in the joints' damping.
	Euler Integrator = iota
	// RK4 is the classic Runge-Kutta method.
	RK4
)

// World is the parent of the bodies that have no other.
const World = -1

// Pose places a frame in another.
type Pose struct {
	Position [3]float64
	// Rotation is a unit quaternion (w, x, y, z).
	Rotation [4]float64
}

// Body is a rigid body. Without joints it is welded to its parent.
type Body struct {
	// Label names it in errors.
	Label  string
	Parent int
	// Pose is in the parent's frame, and all that follows in the body's.
	Pose Pose
	Mass float64
	// Center is the centre of mass, with the axes that Moments is given on.
	Center  Pose
	Moments [3][3]float64
	// PointMass scales the softness of its constraints by 1/Mass, whatever its joints allow.
	PointMass bool
	Joints    []Joint
	Geoms     []Geom
}

// JointType is what a joint lets its body do.
type JointType int

// The joint types.
const (
	Hinge JointType = iota
	Slide
	// Free is the only joint of a child of the world. It has seven positions (a
	// point and a quaternion) and six velocities (linear in the world's frame,
	// then angular in the body's), and neither spring nor limit.
	Free
)

// Velocities returns the number of a joint's degrees of freedom.
func (t JointType) Velocities() int {
	if t == Free {
		return 6
	}
	return 1
}

// Joint moves a body against its parent.
type Joint struct {
	Type JointType
	// Axis has length 1, and a hinge's goes through Anchor.
	Axis, Anchor [3]float64
	// Reference is the position at which the body has its Pose.
	Reference float64
	// Rest is the position at which the spring is slack.
	Rest                         float64
	Stiffness, Damping, Armature float64
	// Limit is nil if there is none.
	Limit *Limit
}

// Limit keeps a joint from Low to High.
type Limit struct {
	Low, High float64
	Softness  Softness
}

// Geom is a capsule along its own z, or a sphere if HalfLength is 0.
type Geom struct {
	Pose               Pose
	Radius, HalfLength float64
	// Surface is nil if the geom passes through the floor.
	Surface *Surface
}

// Surface describes the contact of a geom and the floor.
type Surface struct {
	// Friction is 0 for a contact that only pushes.
	Friction float64
	// Margin is the distance at which the contact begins.
	Margin   float64
	Softness Softness
}

// Softness holds MuJoCo's solref and solimp.
type Softness struct {
	TimeConstant, DampingRatio float64
	// The impedance goes from Near to Far as a violation grows to Width, along two
	// power curves that meet at the share Midpoint.
	Near, Far, Width, Midpoint, Power float64
}

// Motor pushes a hinge or slide with Gear times its control, clamped to Low and High.
type Motor struct {
	// Joint counts the joints of all bodies.
	Joint           int
	Gear, Low, High float64
}
