package physics

import (
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// rows returns the most rows that a contact has: the edges of its friction pyramid.
func (s Surface) rows() int {
	if s.Friction[0] == 0 {
		return 1
	}
	return 4
}

// pairing is a pair with what follows from the parameters.
type pairing struct {
	Pair
	// number counts the model's pairs.
	number   int
	friction [2]lanes.Value
	// mobility is that of each row of a contact.
	mobility lanes.Value
}

func (e *Engine) derivePairings() {
	e.pairings = nil
	for i, pair := range e.model.Pairs {
		p := pairing{pair, i, [2]lanes.Value(spatial.Constants(pair.Surface.Friction[:])), e.pairMobility(pair)}
		if pair.FrictionOf != nil {
			largest := lanes.Const(LeastFriction)
			for _, geom := range pair.FrictionOf {
				largest = largest.Max(e.geomFrictions[geom])
			}
			p.friction = [2]lanes.Value{largest, largest}
		}
		if mu := p.friction[0]; !mu.IsZero() {
			p.mobility = p.mobility.Mul(mu.Scale(2).Mul(mu).Mul(mu.Mul(mu).Plus(1)).Div(lanes.Const(pair.Surface.Hardness)))
		}
		e.pairings = append(e.pairings, p)
	}
}

// respond is [Softness.respond] for each row of a contact.
func (p pairing) respond(depth lanes.Value) response {
	return p.Surface.Softness.respond(depth, p.mobility)
}

// tangent is a direction across a contact's normal, with the friction along it.
type tangent struct {
	direction spatial.Vec
	friction  lanes.Value
}

// pyramid visits the directions of a contact's rows. Where no joint moves along a
// tangent, as in a planar robot, one row stands for two copies.
func (s Surface) pyramid(normal spatial.Vec, tangents [2]tangent, moves func(spatial.Vec) bool, visit func(direction spatial.Vec, copies float64)) {
	if s.rows() == 1 {
		visit(normal, 1)
		return
	}
	for _, t := range tangents {
		if !moves(t.direction) {
			visit(normal, 2)
			continue
		}
		visit(normal.Add(t.direction.Times(t.friction)), 1)
		visit(normal.Sub(t.direction.Times(t.friction)), 1)
	}
}

// tangents returns MuJoCo's tangents where a shape suggests none. Its first is nearest
// to the world's y, or to z if the normal is near y. The world's axes are the rows of world.
func (p pairing) tangents(normal spatial.Vec, world spatial.Mat) [2]tangent {
	guide := pick(normal.Dot(world[1]).Abs().Less(lanes.Const(0.5)), world[1], world[2])
	first, _ := unit(guide.Sub(normal.Times(normal.Dot(guide))), world[0])
	return [2]tangent{{first.Cross(normal), p.friction[1]}, {first, p.friction[0]}}
}
