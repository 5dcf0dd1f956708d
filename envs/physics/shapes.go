package physics

import (
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
)

// Shape is a capsule in the world's frame, which stands for a geom in a picture.
type Shape struct {
	From, To [3]float64
	Radius   float64
	// Moves is false for a part of the scenery.
	Moves bool
}

// Shapes returns where the geoms are at the positions q, with the floor at z = 0.
// Of the world's own, it has those that can be touched.
func (e *Engine) Shapes(q []float64) []Shape {
	var shapes []Shape
	t := e.still(q)
	floor, touchable := e.FloorHeight(), map[int]bool{}
	for _, p := range e.model.Pairs {
		touchable[p.First], touchable[p.Second] = true, true
	}
	for i, g := range e.model.Geoms {
		if g.Shape == Plane || g.Body == World && !touchable[i] {
			continue
		}
		b := t.body(g.Body)
		place := func(local [3]float64) [3]float64 {
			point := b.frame.origin.AddProduct(b.frame.axes, b.at(g.Pose).point(spatial.NewVec(local))).Numbers()
			point[2] -= floor
			return point
		}
		for _, s := range g.outline(b.dof != none) {
			shapes = append(shapes, Shape{place(s.From), place(s.To), s.Radius, b.dof != none})
		}
	}
	return shapes
}

// FloorHeight returns the height of the first level plane that anything can touch, or else 0.
func (e *Engine) FloorHeight() float64 {
	for _, p := range e.model.Pairs {
		if e.model.Geoms[p.First].Shape != Plane {
			continue
		}
		if floor := e.plane(e.atHome, p.First); floor.normal == spatial.Identity()[2] {
			return floor.height
		}
	}
	return 0
}

// outline returns the geom's picture in its own frame: the capsule most like it, or the edges of a fixed box.
func (g Geom) outline(moves bool) []Shape {
	along := func(axis int, half float64, middle [3]float64, radius float64) Shape {
		s := Shape{From: middle, To: middle, Radius: radius}
		s.From[axis], s.To[axis] = -half, half
		return s
	}
	if g.Shape == Box && !moves {
		var edges []Shape
		for axis, half := range g.Size {
			for _, signs := range [][2]float64{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
				middle := g.Size
				middle[(axis+1)%3] *= signs[0]
				middle[(axis+2)%3] *= signs[1]
				edges = append(edges, along(axis, half, middle, 0))
			}
		}
		return edges
	}
	if g.Shape != Box && g.Shape != Ellipsoid {
		return []Shape{along(2, g.Size[1], [3]float64{}, g.Size[0])}
	}
	sorted := slices.Sorted(slices.Values(g.Size[:]))
	radius := float64((sorted[0] + sorted[1]) / 2)
	return []Shape{along(slices.Index(g.Size[:], sorted[2]), sorted[2]-radius, [3]float64{}, radius)}
}
