package robotlight

import "github.com/evolane/evolane/envs"

// Draw returns the world from above, in millimetres.
func (s *simulator) Draw(lane int) []envs.Capsule {
	const line = 3
	w := &s.worlds[lane]
	var parts []envs.Capsule
	add := func(from, to point, radius float64, role envs.Role) {
		parts = append(parts, envs.Capsule{From: [3]float64{from.x, from.y}, To: [3]float64{to.x, to.y}, Radius: radius, Role: role})
	}
	corner := point{halfWorld + line, halfWorld + line}
	for range walls {
		next := corner.turned(point{0, 1})
		add(corner, next, line, envs.Fixed)
		corner = next
	}
	for _, b := range w.boxes[len(walls):] {
		add(b.centre.minus(b.half), b.centre.plus(b.half), 0, envs.Block)
	}
	add(w.light, w.light, lightRadius, envs.Goal)
	add(w.position, w.position, robotRadius, envs.Body)
	add(w.position, w.position.plus(w.heading.times(robotRadius)), line, envs.Limb)
	return parts
}
