package mjcf

import (
	"math"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/physics"
)

func (l *loader) keyframes(elements []*element) {
	for _, e := range elements {
		var key physics.Keyframe
		if l.optional(func() {
			if l.fits(e, len(l.model.Keyframes)) {
				l.leaf(e, func(r *reader) { key = r.keyframe() })
			}
		}) {
			l.model.Keyframes = append(l.model.Keyframes, key)
		}
	}
}

func (r *reader) keyframe() physics.Keyframe {
	r.ignore("time", "act", "mpos", "mquat")
	key := physics.Keyframe{
		Name:       r.text("name", ""),
		Positions:  r.numbers("qpos", r.model.Home()...),
		Velocities: r.numbers("qvel", make([]float64, r.velocities)...),
		Controls:   r.numbers("ctrl", make([]float64, len(r.model.Motors))...),
	}
	rest := key.Positions
	for _, j := range r.joints {
		if !j.free {
			rest = rest[1:]
			continue
		}
		if !r.legacy {
			normalize(rest[3:7])
		}
		rest = rest[7:]
	}
	return key
}

// normalize gives a quaternion the length 1. As in MuJoCo, one without length turns nothing.
func normalize(q []float64) {
	unit := spatial.Quat(spatial.Constants(q)).Unit()
	if copy(q, spatial.Numbers(unit[:]...)); !(math.Abs(q[0]) < 2) {
		copy(q, []float64{1, 0, 0, 0})
	}
}

func (l *loader) sensors(elements []*element) {
	for _, e := range elements {
		sensor := physics.Sensor{Name: e.name(), Kind: e.tag, Attributes: map[string]string{}}
		for _, a := range e.attributes {
			sensor.Attributes[a.name] = a.value
		}
		l.model.Sensors = append(l.model.Sensors, sensor)
	}
}
