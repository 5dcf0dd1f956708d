package physics

import (
	"math"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// plane holds the points of the world at some height along a constant normal.
type plane struct {
	normal spatial.Vec
	height float64
}

func (e *Engine) plane(t *tree, geom int) plane {
	g := e.model.Geoms[geom]
	p := t.body(g.Body).at(g.Pose)
	normal := p.rotation.Transposed()[2]
	return plane{normal, spatial.Numbers(normal.Dot(p.position))[0]}
}

// axis returns a capsule's axis in its body's frame.
func (g Geom) axis() spatial.Vec { return g.Pose.matrix().Transposed()[2] }

// end returns the centre of a capsule's end, on the side 1 or −1, in its body's frame.
func (g Geom) end(side float64) spatial.Vec {
	end := spatial.NewVec(g.Pose.Position).Add(g.axis().Times(lanes.Const(side * g.Size[1])))
	for i, x := range end.Numbers() {
		if -tiny < x && x < tiny {
			end[i] = lanes.Value{}
		}
	}
	return end
}

// rounding returns how far the geom reaches beyond the points of [Geom.lowest].
func (g Geom) rounding() float64 {
	if g.Shape == Sphere || g.Shape == Capsule {
		return g.Size[0]
	}
	return 0
}

// lowest returns the points at which the geom may touch a plane whose normal is up.
// All are in its body's frame.
func (g Geom) lowest(up spatial.Vec) []spatial.Vec {
	switch g.Shape {
	case Sphere:
		return []spatial.Vec{g.end(0)}
	case Capsule:
		return []spatial.Vec{g.end(1), g.end(-1)}
	}
	own := pose{spatial.NewVec(g.Pose.Position), g.Pose.matrix()}
	up, size := own.rotation.Transposed().Apply(up), spatial.NewVec(g.Size)
	var points []spatial.Vec
	switch g.Shape {
	case Ellipsoid:
		stretch := spatial.Diagonal(size)
		onSphere, _ := unit(stretch.Apply(up), up)
		points = []spatial.Vec{spatial.Vec{}.Sub(stretch.Apply(onSphere))}
	case Cylinder:
		points = cylinderPoints(up, size[0], size[1])
	case Box:
		// Of two opposite corners, only the lower counts.
		for _, signs := range [][3]float64{{1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {-1, -1, 1}} {
			corner := spatial.Diagonal(size).Apply(spatial.NewVec(signs))
			points = append(points, corner.Times(sign(corner.Dot(up)).Neg()))
		}
	}
	for i, point := range points {
		points[i] = own.point(point)
	}
	return points
}

// cylinderPoints returns the lowest point of each rim, and the two that make an
// equilateral triangle with that of the lower rim.
func cylinderPoints(up spatial.Vec, radius, halfLength lanes.Value) []spatial.Vec {
	down, _ := unit(spatial.Vec{up[0].Neg(), up[1].Neg()}, spatial.Identity()[0])
	rim := down.Times(radius)
	lid := spatial.Vec{2: lanes.Const(0).Less(up[2]).Select(halfLength.Neg(), halfLength)}
	back := lid.Sub(rim.Times(lanes.Const(0.5)))
	side := spatial.Vec{rim[1], rim[0].Neg()}.Times(lanes.Const(math.Sqrt(3) / 2))
	return []spatial.Vec{rim.Add(lid), rim.Sub(lid), back.Add(side), back.Sub(side)}
}

// tangents returns the directions of the pyramid's edges on a plane, in any order
// and with any sign. For a capsule they are along and across it.
func (b body) tangents(p plane, g Geom, s pairing) [2]tangent {
	if s.Surface.rows() == 1 {
		return [2]tangent{}
	}
	plain := s.tangents(p.normal, spatial.Identity())
	for i, t := range plain {
		plain[i].direction = b.frame.fromWorld(t.direction)
	}
	up := b.frame.fromWorld(p.normal)
	across := up.Cross(b.rotation.Apply(g.axis()))
	level := up[0].IsZero() && up[1].IsZero()
	if g.Shape != Capsule || level && (across[0].IsZero() || across[1].IsZero()) && s.friction[0] == s.friction[1] {
		return plain
	}
	across, _ = unit(across, plain[1].direction)
	return [2]tangent{{across.Cross(up), s.friction[0]}, {across, s.friction[1]}}
}
