package robotlight

import (
	"math"

	"github.com/evolane/evolane/internal/exact"
	"github.com/evolane/evolane/internal/rng"
)

// Lengths are in millimetres, and the world's centre is the origin.
const (
	halfWorld   = 500.0
	robotRadius = 27.5
	lightRadius = 20.0
	wheelBase   = 50.0
	topSpeed    = 5.0
	travelNoise = 0.1
	turnNoise   = 0.05
	// clearance is the least gap between an obstacle and the start or the light.
	clearance = 10.0
	// margin is how far the robot may go before its near boxes are listed again.
	margin = 25.0
)

// obstacleSizes are the half sizes of an obstacle that stands and of one that lies.
var obstacleSizes = [2]point{{10, 25}, {25, 10}}

// walls are boxes that fill the space beyond the four sides.
var walls = [...]box{
	{point{-2 * halfWorld, 0}, point{halfWorld, halfWorld}}, {point{2 * halfWorld, 0}, point{halfWorld, halfWorld}},
	{point{0, -2 * halfWorld}, point{halfWorld, halfWorld}}, {point{0, 2 * halfWorld}, point{halfWorld, halfWorld}},
}

// world is one episode.
type world struct {
	random rng.Stream
	// boxes are the walls and then the obstacles. near holds all that a sensor
	// can see from within margin of surveyed.
	boxes, near []box
	surveyed    point

	light, position point
	// heading is the unit vector of angle.
	heading point
	angle   float64
}

// reset puts the robot and the light on either side of the centre, a gap apart.
func (w *world) reset(seed uint64, gap float64, obstacles int) {
	w.random = rng.Key(seed).Stream()
	w.light = point{float64((gap + robotRadius + lightRadius) / 2), 0}
	w.position = point{-w.light.x, 0}
	w.face(w.random.Uniform(-math.Pi, math.Pi))
	w.boxes = append(w.boxes[:0], walls[:]...)
	for len(w.boxes) < len(walls)+obstacles {
		half := obstacleSizes[w.random.Intn(2)]
		room := point{halfWorld, halfWorld}.minus(half)
		b := box{point{w.random.Uniform(-room.x, room.x), w.random.Uniform(-room.y, room.y)}, half}
		if !b.within(robotRadius+clearance, w.position) && !b.within(lightRadius+clearance, w.light) {
			w.boxes = append(w.boxes, b)
		}
	}
	w.survey()
}

func (b box) within(distance float64, of point) bool {
	way := b.from(of)
	return way.dot(way) <= distance*distance
}

func (w *world) face(angle float64) {
	w.angle = angle
	w.heading.y, w.heading.x = exact.SinCos(angle)
}

func (w *world) survey() {
	w.surveyed, w.near = w.position, w.near[:0]
	for _, b := range w.boxes {
		if b.within(robotRadius+infraredRange+margin, w.position) {
			w.near = append(w.near, b)
		}
	}
}

// drive turns and then travels, for wheel speeds from −1 to 1.
func (w *world) drive(left, right float64) {
	w.face(w.angle + float64((right-left)*(topSpeed/wheelBase)*w.random.Uniform(1-turnNoise, 1+turnNoise)))
	w.position = w.position.plus(w.heading.times((left + right) * (topSpeed / 2) * w.random.Uniform(1-travelNoise, 1+travelNoise)))
	if moved := w.position.minus(w.surveyed); moved.dot(moved) > margin*margin {
		w.survey()
	}
}

// lightGap is the distance between the surfaces of the robot and the light.
func (w *world) lightGap() float64 {
	return w.light.minus(w.position).length() - (robotRadius + lightRadius)
}

// obstacleGap is the distance from the robot's surface to the nearest box, up to infraredRange.
func (w *world) obstacleGap() float64 {
	square := (robotRadius + infraredRange) * (robotRadius + infraredRange)
	for _, b := range w.near {
		if way := b.from(w.position); way.dot(way) < square {
			square = way.dot(way)
		}
	}
	return math.Sqrt(square) - robotRadius
}
