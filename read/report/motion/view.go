package motion

import (
	"math"
	"slices"

	"github.com/evolane/evolane/envs"
)

// width is that of the picture in its own units, which are fine enough to be written as whole numbers.
const width = 2000

type point struct{ x, y float64 }

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }

type projection uint8

const (
	fromAbove projection = iota
	fromSide
	oblique
)

// view maps the world to the picture.
type view struct {
	projection
	frames [][]envs.Capsule
	// followed indexes the part that the camera follows. It is -1 in a world with fixed parts.
	followed int
	// corner is the picture's upper left one in the projected world, relative to the camera.
	corner        point
	scale, height float64
}

// newView looks along the axis in which nothing moves, and fits all frames into the picture.
func newView(frames [][]envs.Capsule) view {
	v := view{projection: oblique, frames: frames, followed: -1}
	if isStill(frames, 1) {
		v.projection = fromSide
	} else if isStill(frames, 2) {
		v.projection = fromAbove
	}
	if !slices.ContainsFunc(frames[0], isFixed) {
		v.followed = max(0, slices.IndexFunc(frames[0], func(c envs.Capsule) bool { return c.Role == envs.Body }))
	}
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for i, frame := range frames {
		for _, c := range frame {
			for _, end := range [][3]float64{c.From, c.To, v.grounded(c.From), v.grounded(c.To)} {
				p := v.project(end).minus(v.camera(i))
				low = point{min(low.x, p.x-c.Radius), min(low.y, p.y-c.Radius)}
				high = point{max(high.x, p.x+c.Radius), max(high.y, p.y+c.Radius)}
			}
		}
	}
	size, margin, narrowest := high.minus(low), 0.04, 1.0
	if v.followed >= 0 {
		margin, narrowest = 0.09, 2
	}
	margin *= max(size.x, size.y, 1e-9)
	across, down := max(size.x+2*margin, narrowest*(size.y+2*margin)), size.y+2*margin
	v.corner = point{(low.x + high.x - across) / 2, low.y - margin}
	v.scale, v.height = width/across, math.Ceil(width*down/across)
	return v
}

func isFixed(c envs.Capsule) bool { return c.Role == envs.Fixed || c.Role == envs.Block }

func isStill(frames [][]envs.Capsule, axis int) bool {
	for _, frame := range frames {
		for i, c := range frame {
			if first := frames[0][i]; math.Abs(c.From[axis]-first.From[axis])+math.Abs(c.To[axis]-first.To[axis]) > 1e-9 {
				return false
			}
		}
	}
	return true
}

// project has y pointing down, as SVG does.
func (p projection) project(w [3]float64) point {
	switch p {
	case fromAbove:
		return point{w[0], -w[1]}
	case fromSide:
		return point{w[0], -w[2]}
	}
	sinTurn, cosTurn := math.Sincos(0.3)
	sinTilt, cosTilt := math.Sincos(0.5)
	return point{cosTurn*w[0] + sinTurn*w[1], -sinTilt*(cosTurn*w[1]-sinTurn*w[0]) - cosTilt*w[2]}
}

// grounded returns the spot of the floor under a point, where the picture shows a floor.
func (v view) grounded(w [3]float64) [3]float64 {
	if v.followed >= 0 {
		w[2] = 0
	}
	return w
}

// spot returns the spot of the floor that the camera looks at.
func (v view) spot(frame int) [3]float64 {
	if v.followed < 0 {
		return [3]float64{}
	}
	c := v.frames[frame][v.followed]
	return [3]float64{(c.From[0] + c.To[0]) / 2, (c.From[1] + c.To[1]) / 2}
}

func (v view) camera(frame int) point { return v.project(v.spot(frame)) }

// place returns where a frame shows a point of the world.
func (v view) place(frame int, w [3]float64) point {
	p := v.project(w).minus(v.camera(frame)).minus(v.corner)
	return point{p.x * v.scale, p.y * v.scale}
}
