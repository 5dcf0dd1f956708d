package locomotion

import (
	"math"
	"sync"

	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func anatomyOf(engine *physics.Engine) anatomy {
	model := engine.Model()
	a := anatomy{Timestep: model.Timestep, Home: engine.Home(), Velocities: engine.Velocities(), Parameters: engine.Parameters()}
	var joints []physics.Joint
	for _, body := range model.Bodies {
		joints = append(joints, body.Joints...)
		a.Bodies = append(a.Bodies, body.Name)
		for _, j := range body.Joints {
			positions := 1
			if j.Type == physics.Free {
				positions = 7
			}
			a.Joints = append(a.Joints, joint{j.Name, positions, j.Type.Velocities(), [2]float64{j.Travel.Low, j.Travel.High}})
		}
	}
	for _, m := range model.Motors {
		own := actuator{Name: m.Name, Bias: [2]float64(m.Bias[:]), Gear: m.Gear, Travel: [2]float64{m.Travel.Low, m.Travel.High}}
		if !math.IsInf(m.High-m.Low, 0) {
			own.Low, own.High = m.Low, m.High
		}
		if m.Gain[1] == 0 {
			own.Gain = m.Gain[0]
		}
		if m.OnTendon {
			own.Target = model.Tendons[m.Target].Name
		} else {
			own.Target, own.Hinge = joints[m.Target].Name, joints[m.Target].Type == physics.Hinge
		}
		a.Actuators = append(a.Actuators, own)
	}
	for _, i := range model.GeomOrder() {
		a.Geoms = append(a.Geoms, model.Geoms[i].Name)
	}
	for _, site := range model.Sites {
		a.Sites = append(a.Sites, site.Name)
	}
	for _, s := range model.Sensors {
		instrument, err := engine.Instrument(s)
		a.Sensors = append(a.Sensors, sensor{s.Name, instrument.Size, err})
	}
	for _, key := range model.Keyframes {
		a.Keyframes = append(a.Keyframes, keyframe(key))
	}
	return a
}

func (r *Robot) instrument(f field) physics.Instrument {
	return rehearsed(r.engine.Instrument(r.engine.Model().Sensors[f.Sensor]))
}

func (r *Robot) needsForces(f field) bool {
	if f.Name == "sensordata" {
		return r.instrument(f).NeedsForces
	}
	return physics.NeedsForces(f.Name)
}

// reader shows an outcome as mjData does after a step: only the positions and velocities are its last ones.
func (r *Robot) reader(engine *physics.Engine, o physics.Outcome) reader {
	seen := sync.OnceValue(func() *physics.Readings { return engine.Read(o.Seen, o.SeenVelocities, o.Forces) })
	sensed := sync.OnceValue(func() *physics.Readings { return engine.Read(o.Sensed, o.SensedVelocities, o.Forces) })
	values := map[field][]lanes.Value{}
	for _, f := range r.fields {
		switch f.Name {
		case "qpos":
			values[f] = o.Positions
		case "qvel":
			values[f] = o.Velocities
		case "lagging_qpos":
			values[f] = o.Seen
		case "sensordata":
			values[f] = r.instrument(f).Read(sensed())
		default:
			values[f] = seen().Field(f.Name)
		}
	}
	return func(f field) []lanes.Value { return values[f] }
}
