package robotlight

import (
	"math"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/robotlight/internal/khepera"
)

// Draw returns the world from above, in millimetres.
func (s *simulator) Draw(lane int) []envs.Capsule {
	const line = 3
	var parts []envs.Capsule
	add := func(from, to point, radius float64, role envs.Role) {
		parts = append(parts, envs.Capsule{From: [3]float64{from.x, from.y}, To: [3]float64{to.x, to.y}, Radius: radius, Role: role})
	}
	corner := point{halfWorld + line, halfWorld + line}
	for range walls {
		next := point{-corner.y, corner.x}
		add(corner, next, line, envs.Fixed)
		corner = next
	}
	w, position := &s.worlds[lane], s.robots.position(lane)
	for _, b := range w.boxes[len(walls):] {
		add(b.low, b.high, 0, envs.Block)
	}
	sin, cos := math.Sincos(*s.robots.at(khepera.Angle, lane))
	add(w.light, w.light, khepera.LightRadius, envs.Goal)
	add(position, position, khepera.Radius, envs.Body)
	add(position, point{position.x + cos*khepera.Radius, position.y + sin*khepera.Radius}, line, envs.Limb)
	return parts
}
