package robotlight

import (
	"math"

	"github.com/evolane/evolane/internal/rng"
)

// mount is where a pair of sensors, one infrared and one for light, sits on the
// robot and where it faces. The robot faces along x, and y is its left.
type mount struct{ at, facing point }

const diagonal = math.Sqrt2 / 2

// mounts is the Khepera's layout, clockwise from the left.
var mounts = [...]mount{
	{point{9.5, 23}, point{0, 1}},
	{point{18, 17.5}, point{diagonal, diagonal}},
	{point{24.5, 5.5}, point{1, 0}},
	{point{24.5, -5.5}, point{1, 0}},
	{point{18, -17.5}, point{diagonal, -diagonal}},
	{point{9.5, -23}, point{0, -1}},
	{point{-23, -9.5}, point{-1, 0}},
	{point{-23, 9.5}, point{-1, 0}},
}

const (
	infraredRange = 58.0
	infraredNoise = 0.1
	lightNoise    = 0.05
)

// response is the infrared reading at some distances from a wall.
var response = [...]struct{ distance, reading float64 }{{26, 1}, {32, 0.75}, {40, 0.27}, {44, 0.16}, {infraredRange, 0.04}}

// readings holds the infrared sensors and then the light sensors.
type readings [2 * len(mounts)]float64

// sense reads every sensor, with noise.
func (t *task) sense(w *world, out *readings) {
	for i, m := range mounts {
		m = mount{w.position.plus(m.at.turned(w.heading)), m.facing.turned(w.heading)}
		out[i] = noisy(&w.random, infrared(m.nearest(w.near, t.beam)), infraredNoise)
		out[len(mounts)+i] = noisy(&w.random, m.light(w.light, t.LightRange), lightNoise)
	}
}

func noisy(random *rng.Stream, reading, noise float64) float64 {
	if reading == 0 {
		return 0
	}
	return min(1, reading*random.Uniform(1-noise, 1+noise))
}

// nearest returns the distance to the nearest surface within a beam, whose half
// angle is that of a unit vector, or more than infraredRange.
func (m mount) nearest(boxes []box, beam point) float64 {
	nearest := math.Inf(1)
	for _, b := range boxes {
		way := b.from(m.at)
		if way.dot(way) > infraredRange*infraredRange || way.dot(m.facing) < -float64(infraredRange*beam.y) {
			continue
		}
		// A box is convex, so if its nearest point is outside the beam, the nearest within is on an edge.
		distance := way.length()
		if way.dot(m.facing) < distance*beam.x {
			distance = min(b.hit(m.at, m.facing.turned(beam)), b.hit(m.at, m.facing.turned(beam.mirrored())))
		}
		if distance < nearest {
			nearest = distance
		}
	}
	return nearest
}

// infrared interpolates the response.
func infrared(distance float64) float64 {
	if distance > infraredRange {
		return 0
	}
	if distance <= response[0].distance {
		return 1
	}
	i := 1
	for distance > response[i].distance {
		i++
	}
	near, far := response[i-1], response[i]
	return near.reading + (far.reading-near.reading)*(distance-near.distance)/(far.distance-near.distance)
}

// light returns (1 − d/reach)·cos(1.5φ) within 60° of the sensor's heading.
func (m mount) light(light point, reach float64) float64 {
	way := light.minus(m.at)
	ahead, square := way.dot(m.facing), way.dot(way)
	if ahead <= 0 || 4*ahead*ahead <= square {
		return 0
	}
	distance := math.Sqrt(square)
	cos := ahead / distance
	// cos 1.5φ = cos ½φ · (2 cos φ − 1)
	return max(0, 1-(distance-lightRadius)/reach) * math.Sqrt((1+cos)/2) * (cos + cos - 1)
}
