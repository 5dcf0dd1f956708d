package locomotion

import (
	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// anatomy is what the rules know of a model, on either engine. Parts are in MuJoCo's order, without the world.
type anatomy struct {
	Timestep      float64
	Home          []float64
	Velocities    int
	Actuators     []actuator
	Masses        []float64
	Bodies, Sites []string
	Joints        []joint
	Sensors       []sensor
	Keyframes     []keyframe
}

type joint struct {
	Name                  string
	Positions, Velocities int
}

type sensor struct {
	Name string
	Size int
	// refusal says why the engine cannot read it, if it cannot.
	refusal error
}

type keyframe struct {
	Name                            string
	Positions, Velocities, Controls []float64
}

// field is one of the arrays of MuJoCo's mjData, or with the name "sensordata" one sensor's part of that.
type field struct {
	Name   string
	Sensor int
	Size   int
}

// reader returns a field's values at some moment.
type reader func(field) []lanes.Value

// The fields that hold some values for each body, and for each site.
var (
	bodyFields = map[string]int{"xpos": 3, "xipos": 3, "xquat": 4, "xmat": 9, "subtree_com": 3, "cinert": 10, "cvel": 6, "cfrc_ext": 6}
	siteFields = map[string]int{"xpos": 3, "xmat": 9}
)

// names returns what expressions can read of the robot. Each reads its field only once it is used.
func (a *anatomy) names(read reader) expression.Names {
	part := func(f field, from, n int) expression.Term {
		return expression.Term{List: func() (expression.List, error) { return read(f)[from:][:n], nil }}
	}
	whole := func(f field) expression.Term { return part(f, 0, f.Size) }
	groups := func(parts []string, prefix string, widths map[string]int) (each, all expression.Term) {
		each.Group, all.Group = expression.Names{}, expression.Names{}
		for name, width := range widths {
			f := field{Name: prefix + name, Size: width * len(parts)}
			all.Group[name] = whole(f)
			for i, owner := range parts {
				if each.Group[owner].Group == nil {
					each.Group[owner] = expression.Term{Group: expression.Names{}}
				}
				each.Group[owner].Group[name] = part(f, i*width, width)
			}
		}
		return each, all
	}

	qpos, qvel := field{Name: "qpos", Size: len(a.Home)}, field{Name: "qvel", Size: a.Velocities}
	names := expression.Names{"qpos": whole(qpos), "qvel": whole(qvel), "lagging_qpos": whole(field{Name: "lagging_qpos", Size: qpos.Size})}
	for _, name := range []string{"qfrc_actuator", "qfrc_constraint"} {
		names[name] = whole(field{Name: name, Size: a.Velocities})
	}
	names["body"], names["bodies"] = groups(a.Bodies, "", bodyFields)
	names["site"], _ = groups(a.Sites, "site_", siteFields)
	names["com"] = expression.Term{List: func() (expression.List, error) {
		return a.centre(read(field{Name: "xipos", Size: 3 * len(a.Bodies)})), nil
	}}

	joints, sensors, q, v := expression.Names{}, expression.Names{}, 0, 0
	for _, j := range a.Joints {
		joints[j.Name] = expression.Term{Group: expression.Names{"qpos": part(qpos, q, j.Positions), "qvel": part(qvel, v, j.Velocities)}}
		q, v = q+j.Positions, v+j.Velocities
	}
	for i, s := range a.Sensors {
		if sensors[s.Name] = whole(field{"sensordata", i, s.Size}); s.refusal != nil {
			sensors[s.Name] = refused(s.refusal)
		}
	}
	names["joint"], names["sensor"] = expression.Term{Group: joints}, expression.Term{Group: sensors}
	for _, group := range []string{"body", "site", "joint", "sensor"} {
		delete(names[group].Group, "")
	}
	return names
}

// refused is a name that has no value here.
func refused(why error) expression.Term {
	return expression.Term{List: func() (expression.List, error) { return nil, why }}
}

// centre returns the centre of mass of all bodies, given each one's.
func (a *anatomy) centre(centres []lanes.Value) []lanes.Value {
	var sum spatial.Vec
	total := 0.0
	for i, mass := range a.Masses {
		sum, total = sum.Add(spatial.Vec(centres[3*i:]).Times(lanes.Const(mass))), total+mass
	}
	sum = sum.Times(lanes.Const(1 / total))
	return sum[:]
}
