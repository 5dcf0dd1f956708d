package envs

// Drawer is a simulator whose episodes a report can animate.
type Drawer interface {
	Simulator
	// Draw returns a lane's world as it stands: the same parts in the same order
	// throughout an episode. Nothing that it returns feeds a result.
	Draw(lane int) []Capsule
}

// Capsule is all points within Radius of a segment. The z axis points up.
type Capsule struct {
	From, To [3]float64
	Radius   float64
	Role     Role
}

// Role says what a part of a picture is.
type Role uint8

const (
	// Limb is a moving part.
	Limb Role = iota
	// Body is the part that the camera follows. Without one it follows the first part.
	Body
	// Fixed is a wall or an obstacle.
	Fixed
	// Block is a fixed box whose opposite corners are From and To.
	Block
	// Goal is what the controller is to reach.
	Goal
	// Arrow is a line of an arrow, such as one that shows a command.
	Arrow
)

// Timed is a [Drawer] whose steps have a length, so that an animation can play in real time.
type Timed interface {
	StepSeconds() float64
}
