// Package khepera has the robot's public figures, and the layout of the rows that
// the task shares with its kernels. Lengths are in millimetres.
package khepera

import "math"

// The robot, and the light that it seeks.
const (
	Radius      = 27.5
	WheelBase   = 50.0
	TopSpeed    = 5.0
	TravelNoise = 0.1
	TurnNoise   = 0.05

	InfraredRange = 58.0
	InfraredNoise = 0.1
	LightNoise    = 0.05
	LightRadius   = 20.0
)

// Sensors counts the infrared sensors. Each has a light sensor beside it.
const Sensors = 8

const diagonal = math.Sqrt2 / 2

// Mounts has the position and then the heading of each sensor, clockwise from the
// left. The robot faces along x, and y is its left.
var Mounts = [4 * Sensors]float64{
	9.5, 23, 0, 1,
	18, 17.5, diagonal, diagonal,
	24.5, 5.5, 1, 0,
	24.5, -5.5, 1, 0,
	18, -17.5, diagonal, -diagonal,
	9.5, -23, 0, -1,
	-23, -9.5, -1, 0,
	-23, 9.5, -1, 0,
}

// Response is the infrared reading at some distances from a wall.
var Response = [...]struct{ Distance, Reading float64 }{{26, 1}, {32, 0.75}, {40, 0.27}, {44, 0.16}, {InfraredRange, 0.04}}

// The rows of a vector of robots.
const (
	X = iota
	Y
	Angle
	// Light is the light's x. Its y is 0.
	Light
	// LightGap and ObstacleGap are between surfaces. The second is at most InfraredRange.
	LightGap
	ObstacleGap
	// Noise is the first of the generators: for turning, travel, and then each reading.
	Noise
	Rows = Noise + 2 + 2*Sensors
)

// Modulus and Multiplier make Park and Miller's generator, whose products a
// float64 holds exactly. A generator starts from 1 to Modulus−1.
const (
	Modulus    = 1<<31 - 1
	Multiplier = 48271
)

// BoxRows counts the rows of a box: its least x and y, then its greatest.
const BoxRows = 4
