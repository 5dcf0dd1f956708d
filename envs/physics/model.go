// Package physics is a rigid-body engine for robots. It computes what MuJoCo 3.3.2
// computes for them, and a robot is data: a [Model].
//
// The engine does not step a robot itself. It records the arithmetic of a step,
// with the model's constants folded in, for package lanes to run on many episodes
// at once. The stages follow the Computation chapter of MuJoCo's manual:
//
//	kinematics.go  poses, and each degree of freedom's axis
//	dynamics.go    inertias, and the forces of gravity, motion and springs
//	tendon.go      lengths that depend on several joints
//	actuation.go   the forces of motors and servos
//	fluid.go       drag
//	plane.go       where a geom touches a plane, and contact.go its constraint
//	collide.go     where two solids touch, and pair.go their constraints
//	limit.go       joints and tendons beyond their range
//	friction.go    dry friction in joints
//	softness.go    the weight and reference acceleration of a constraint
//	solve.go       the accelerations that the constraints allow
//	integrate.go   Euler and Runge-Kutta steps
//
// Masses, friction and some other numbers may also differ from lane to lane: see parameters.go.
//
// It departs from MuJoCo in method, not in result. It never forms the mass matrix:
// a contact with a plane enters as extra inertia of its body, and articulated.go
// solves in time proportional to the number of joints. The few constraints that
// tie links to each other then correct that answer, in coupling.go.
package physics

// Model is a robot and its world, in SI units.
type Model struct {
	Timestep   float64
	Integrator Integrator
	Gravity    [3]float64
	Fluid      Fluid
	// Damped says that the joints' damping acts, and ImplicitDamping that Euler's method allows for it in advance.
	Damped, ImplicitDamping bool
	// Bodies lists parents before their children. Positions and velocities are in
	// the order of their joints.
	Bodies  []Body
	Geoms   []Geom
	Pairs   []Pair
	Sites   []Site
	Tendons []Tendon
	Motors  []Motor

	// The rest has no effect on the motion.
	Keyframes []Keyframe
	Sensors   []Sensor
	// Notes tells the model's author what was not taken as written.
	Notes []string
}

// Fluid is the medium in which the bodies move.
type Fluid struct {
	Density, Viscosity float64
	Wind               [3]float64
}

// Drags says whether there is a medium at all.
func (f Fluid) Drags() bool { return f.Density > 0 || f.Viscosity > 0 }

// Integrator is a way to advance time.
type Integrator int

// The integrators.
const (
	// Euler is semi-implicit, and under ImplicitDamping implicit in that of the joints.
	Euler Integrator = iota
	// RK4 is the classic Runge-Kutta method.
	RK4
	// ImplicitFast is Euler, and implicit in the damping of motors on joints too.
	ImplicitFast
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
	Name string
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
}

// JointType is what a joint lets its body do.
type JointType int

// The joint types.
const (
	Hinge JointType = iota
	Slide
	// Free is the only joint of a child of the world. It has seven positions (a
	// point and a quaternion) and six velocities (linear in the world's frame,
	// then angular in the body's), and no spring, friction or limit.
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
	Name string
	Type JointType
	// Axis has length 1, and a hinge's goes through Anchor.
	Axis, Anchor [3]float64
	// Reference is the position at which the body has its Pose.
	Reference float64
	// Rest is the position at which the spring is slack.
	Rest                         float64
	Stiffness, Damping, Armature float64
	// Travel is the range of its Limit without the margin, or zero.
	Travel Range
	// The rest is nil if there is none.
	Limit    *Limit
	Friction *Friction
	// MotorRange bounds the sum of the motors' forces.
	MotorRange *Range
}

// Range holds the numbers from Low to High.
type Range struct{ Low, High float64 }

// Friction resists a joint's motion with a force of up to Loss, which may be 0.
type Friction struct {
	Loss     float64
	Softness Softness
}

// Limit keeps a joint or tendon from Low to High.
type Limit struct {
	Low, High float64
	Softness  Softness
}

// ShapeType is the form of a geom.
type ShapeType int

// The forms, in MuJoCo's order.
const (
	// Plane is solid below its own z = 0, and does not move.
	Plane ShapeType = iota
	Sphere
	// Capsule and Cylinder lie along their own z.
	Capsule
	Ellipsoid
	Cylinder
	Box
)

// Geom is a shape on a body, or in the world.
type Geom struct {
	Name string
	// Label names it in errors.
	Label string
	Body  int
	Shape ShapeType
	Pose  Pose
	// Size holds a radius and a half-length, or three half-widths.
	Size [3]float64
	// Friction is that of its pairs' FrictionOf.
	Friction float64
}

// Pair is two geoms that collide, of shapes for which [Collides] holds.
type Pair struct {
	First, Second int
	Surface       Surface
	// FrictionOf, unless it is nil, lists the geoms whose largest friction takes the place of the surface's.
	FrictionOf []int
}

// LeastFriction is the friction of a contact that has any, if a smaller one is given.
const LeastFriction = 1e-5

// Surface describes the contact of two geoms.
type Surface struct {
	// Friction is that along each tangent, and 0 for a contact that only pushes.
	Friction [2]float64
	// Hardness is MuJoCo's impratio, by which a contact with friction is harder.
	Hardness float64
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

// Site is a named place on a body, or in the world.
type Site struct {
	Name string
	Body int
	Pose Pose
}

// Tendon has a length, which is a sum over joints or the way along some sites.
type Tendon struct {
	Name  string
	Terms []Term
	Sites []int

	Stiffness, Damping float64
	// Slack holds the lengths at which the spring has no force. If it is nil, that is
	// the length with every joint at Rest.
	Slack *Range
	Limit *Limit
}

// Term is a multiple of the position of a hinge or slide.
type Term struct {
	// Joint counts the joints of all bodies.
	Joint  int
	Factor float64
}

// Motor pulls on a hinge or slide, or on a tendon. With Gear times that one's
// position and velocity as x and v, and the control clamped to Low and High, its
// force is (1, x, v)·Gain·control + (1, x, v)·Bias, which Gear then multiplies.
// Low and High are infinite if the model gives no range.
type Motor struct {
	Name string
	// Target counts the tendons if OnTendon is set, and otherwise the joints of all bodies.
	Target          int
	OnTendon        bool
	Gear, Low, High float64
	Gain, Bias      [3]float64
	// Unclamped says that a control outside Low and High acts as it is.
	Unclamped bool
	// Travel is the range of the joint or tendon, or zero if that has no limit.
	Travel Range
	// DampingRatio, unless it is 0, sets the last Bias from the inertia that the motor moves.
	DampingRatio float64
	// ForceRange is nil if the force has no bounds.
	ForceRange *Range
}

// Keyframe is a named state, with a value for every position, velocity and motor.
type Keyframe struct {
	Name                            string
	Positions, Velocities, Controls []float64
}

// Sensor is a sensor as the model's file gives it, unchecked.
type Sensor struct {
	// Kind is its tag.
	Name, Kind string
	Attributes map[string]string
}
