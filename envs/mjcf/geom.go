package mjcf

import (
	"slices"

	"github.com/evolane/evolane/envs/physics"
)

// geom is a geom as the file gives it.
type geom struct {
	element *element
	body    int
	shape   string
	pose    physics.Pose
	size    [3]float64
	// mass is negative if it follows from the density.
	mass, density float64
	group         int64

	contype, conaffinity, condim, priority int64
	solmix, gap, friction, margin          float64
	softness                               physics.Softness
	// index is its place among the model's geoms, which has only shapes that the engine knows.
	index int
}

// sizes holds how many numbers give the size of each solid.
var sizes = map[string]int{"sphere": 1, "capsule": 2, "cylinder": 2, "box": 3, "ellipsoid": 3}

// shapes holds the types of geom that the engine knows.
var shapes = map[string]physics.ShapeType{
	"plane": physics.Plane, "sphere": physics.Sphere, "capsule": physics.Capsule,
	"ellipsoid": physics.Ellipsoid, "cylinder": physics.Cylinder, "box": physics.Box,
}

func (l *loader) geom(m member, body int) {
	if !l.fits(m.element, len(l.geoms)) {
		return
	}
	l.part(m.element, m.class, func(r *reader) {
		r.ignore("rgba", "material", "fluidcoef", "fitscale")
		r.choice("fluidshape", "none")
		r.choice("shellinertia", "false")
		pose, halfLength := r.placement()
		g := geom{
			element: m.element, body: body, pose: m.place(pose), size: [3]float64(r.leading("size", 0, 0, 0)),
			shape: r.choice("type", "sphere", "capsule", "plane", "box", "cylinder", "ellipsoid", "mesh"),
			mass:  -1, density: r.amount("density", 1000), group: r.whole("group", 0),

			contype: r.whole("contype", 1), conaffinity: r.whole("conaffinity", 1), condim: r.whole("condim", 3),
			priority: r.whole("priority", 0), solmix: r.amount("solmix", 1), gap: r.number("gap", 0),
			friction: r.leading("friction", 1, 0.005, 0.0001)[0], margin: r.amount("margin", 0), softness: r.softness("solref", "solimp"),
		}
		if r.has("mass") {
			g.mass = r.amount("mass", 0)
		}
		r.support(!r.has("mesh") || g.shape == "mesh", "mesh", ": give the geom a size")
		if r.has("fromto") {
			r.require(sizes[g.shape] > 1, "fromto", "needs a capsule, cylinder, box or ellipsoid")
			g.size[1] = g.size[0]
			g.size[max(sizes[g.shape], 1)-1] = halfLength
		}
		r.require(!slices.ContainsFunc(g.size[:sizes[g.shape]], func(x float64) bool { return x <= 0 }), "size", "needs more positive numbers for a "+g.shape)
		if shape, known := shapes[g.shape]; known {
			g.index = len(l.model.Geoms)
			solid := physics.Geom{Name: m.name(), Label: m.label(), Body: body, Shape: shape, Pose: g.pose, Friction: g.friction}
			copy(solid.Size[:], g.size[:sizes[g.shape]])
			l.model.Geoms = append(l.model.Geoms, solid)
		}
		l.geoms = append(l.geoms, g)
	})
}
