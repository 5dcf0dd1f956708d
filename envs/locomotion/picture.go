package locomotion

import (
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// arrowSize counts an arrow's values: a point, and a vector from there.
const arrowSize = 6

// draw returns the picture of a lane's state.
func (r *Robot) draw(state []float64, at rows) (parts []envs.Capsule) {
	followed := false
	for _, shape := range r.engine.Shapes(r.posed(state[:at.memory])) {
		part := envs.Capsule{From: shape.From, To: shape.To, Radius: shape.Radius}
		if !shape.Moves {
			part.Role = envs.Fixed
		} else if !followed {
			part.Role, followed = envs.Body, true
		}
		parts = append(parts, part)
	}
	for arrow := range slices.Chunk(state[at.mobilities-arrowSize*len(r.arrows):at.mobilities], arrowSize) {
		from := spatial.NewVec([3]float64(arrow)).Sub(spatial.Vec{2: lanes.Const(r.engine.FloorHeight())})
		parts = append(parts, drawArrow(from, spatial.NewVec([3]float64(arrow[3:])))...)
	}
	return parts
}

// posed returns the positions at which the model as written has the pose of an episode's, whose joints may have other zeros.
func (r *Robot) posed(public []float64) []float64 {
	q, _, lot := r.split(spatial.Constants(public))
	zeros := r.parametersOf(r.unpack(lot).settings)[physics.Reference]
	for n, i := range r.axisPlaces(joint.positions) {
		q[i] = q[i].Sub(zeros[n]).Plus(r.Home[i])
	}
	return spatial.Numbers(q...)
}

func drawArrow(from, vector spatial.Vec) (parts []envs.Capsule) {
	tip, barb := from.Add(vector), vector.Times(lanes.Const(0.2))
	aside := barb.Cross(spatial.NewVec([3]float64{2: 0.6}))
	for _, end := range []spatial.Vec{from, tip.Sub(barb).Add(aside), tip.Sub(barb).Sub(aside)} {
		parts = append(parts, envs.Capsule{From: end.Numbers(), To: tip.Numbers(), Role: envs.Arrow})
	}
	return parts
}
