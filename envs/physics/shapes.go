package physics

// Shape is a geom in the world's frame.
type Shape struct {
	From, To [3]float64
	Radius   float64
	// Moves is false for a part of the scenery.
	Moves bool
}

// Shapes returns where the geoms are at the positions q, with the floor at z = 0.
func (e *Engine) Shapes(q []float64) []Shape {
	var shapes []Shape
	for i, b := range e.still(q).bodies {
		origin := b.frame.origin
		origin[2] = origin[2].Plus(-e.model.FloorHeight)
		for _, geom := range e.model.Bodies[i].Geoms {
			end := func(side float64) [3]float64 {
				return origin.AddProduct(b.frame.axes, b.point(geom.end(side))).Numbers()
			}
			shapes = append(shapes, Shape{end(-1), end(1), geom.Radius, b.dof != none})
		}
	}
	return shapes
}
