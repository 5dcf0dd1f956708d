package locomotion

import (
	"math"
	"slices"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// field is one of the arrays of MuJoCo's mjData, or with the name "sensordata" one sensor's part of that.
// The bridge adds lagging_qpos and geom_contacts.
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

// kind is the parts of one kind. Expressions call one of them as in body.trunk.mass, and all as in bodies.mass.
type kind struct {
	names    expression.Names
	one, all string
	parts    []string
}

// group returns the names under a name, and makes room for them if there are none yet.
func group(names expression.Names, name string) expression.Names {
	if names[name].Group == nil {
		names[name] = expression.Term{Group: expression.Names{}}
	}
	return names[name].Group
}

func lazily(list func() []lanes.Value) expression.Term {
	return expression.Term{List: func() (expression.List, error) { return list(), nil }}
}

// add names a list that has as many values for each part. It is asked for only where it is used.
func (k kind) add(name string, list func() []lanes.Value) {
	group(k.names, k.all)[name] = lazily(list)
	each := group(k.names, k.one)
	for i, part := range k.parts {
		if part != "" {
			group(each, part)[name] = lazily(func() []lanes.Value {
				all := list()
				width := len(all) / len(k.parts)
				return all[i*width:][:width]
			})
		}
	}
}

// kinds returns the kinds of part, whose names go into some others.
func (a *anatomy) kinds(names expression.Names) map[string]kind {
	_, axes := a.axes()
	return map[string]kind{
		"body": {names, "body", "bodies", a.Bodies}, "joint": {names, "joint", "joints", axes},
		"geom": {names, "geom", "geoms", a.Geoms}, "actuator": {names, "actuator", "actuators", a.actuatorNames()},
		"site": {names, "site", "sites", a.Sites},
	}
}

// parameterNames returns the names of a model's parameters, given their values.
func (a *anatomy) parameterNames(values physics.Parameters) expression.Names {
	names := expression.Names{}
	kinds := a.kinds(names)
	for name, p := range parameters {
		kinds[p.of].add(string(name), func() []lanes.Value { return values[name] })
	}
	kinds["actuator"].add("kp", func() []lanes.Value { return values[physics.Gain] })
	return names
}

// modelNames returns what expressions can read of a model, which stays the same throughout an episode.
func (a *anatomy) modelNames(values physics.Parameters) expression.Names {
	names := a.parameterNames(values)
	axes, _ := a.axes()
	var low, high []float64
	for _, j := range axes {
		if j.Travel[0] == j.Travel[1] {
			j.Travel = [2]float64{math.Inf(-1), math.Inf(1)}
		}
		low, high = append(low, j.Travel[0]), append(high, j.Travel[1])
	}
	joints := a.kinds(names)["joint"]
	joints.add("low", func() []lanes.Value { return spatial.Constants(low) })
	joints.add("high", func() []lanes.Value { return spatial.Constants(high) })

	fixed := func(numbers []float64) expression.Term {
		return lazily(func() []lanes.Value { return spatial.Constants(numbers) })
	}
	keyframes := group(names, "keyframe")
	for _, key := range slices.Backward(a.Keyframes) {
		keyframes[key.Name] = expression.Term{Group: expression.Names{"qpos": fixed(key.Positions), "qvel": fixed(key.Velocities), "ctrl": fixed(key.Controls)}}
	}
	delete(keyframes, "")
	return names
}

// names returns what expressions can read of a model and its state. Each reads its field only once it is used.
func (a *anatomy) names(values physics.Parameters, read reader) expression.Names {
	names := a.modelNames(values)
	kinds := a.kinds(names)
	whole := func(name string, size int) func() []lanes.Value {
		return func() []lanes.Value { return read(field{Name: name, Size: size}) }
	}
	for name, width := range bodyFields {
		kinds["body"].add(name, whole(name, width*len(a.Bodies)))
	}
	for name, width := range siteFields {
		kinds["site"].add(name, whole("site_"+name, width*len(a.Sites)))
	}
	delete(names, "sites") // The engines differ in which sites they know.
	kinds["geom"].add("contacts", whole("geom_contacts", len(a.Geoms)))

	for name, size := range map[string]int{"lagging_qpos": len(a.Home), "qfrc_actuator": a.Velocities, "qfrc_constraint": a.Velocities} {
		names[name] = lazily(whole(name, size))
	}
	a.addState(names, "qpos", whole("qpos", len(a.Home)), joint.positions)
	a.addState(names, "qvel", whole("qvel", a.Velocities), joint.velocities)
	names["com"] = lazily(func() []lanes.Value { return centre(values[physics.Mass], whole("xipos", 3*len(a.Bodies))()) })

	sensors := group(names, "sensor")
	for i, s := range a.Sensors {
		sensors[s.Name] = expression.Term{List: func() (expression.List, error) {
			if s.refusal != nil {
				return nil, s.refusal
			}
			return read(field{"sensordata", i, s.Size}), nil
		}}
	}
	delete(sensors, "")
	return names
}

// addState names the positions or velocities: all of them, each joint's, and those of the hinges and slides.
func (a *anatomy) addState(names expression.Names, name string, state func() []lanes.Value, size func(joint) int) {
	next := 0
	for _, j := range a.Joints {
		from := next
		if next += size(j); j.Name != "" {
			group(group(names, "joint"), j.Name)[name] = lazily(func() []lanes.Value { return state()[from:][:size(j)] })
		}
	}
	names[name] = lazily(state)
	group(names, "joints")[name] = lazily(func() (values []lanes.Value) {
		for _, i := range a.axisPlaces(size) {
			values = append(values, state()[i])
		}
		return values
	})
}

// centre returns the centre of mass of all bodies, given each one's.
func centre(masses, centres []lanes.Value) []lanes.Value {
	var sum spatial.Vec
	var total lanes.Value
	for i, mass := range masses {
		sum, total = sum.Add(spatial.Vec(centres[3*i:]).Times(mass)), total.Add(mass)
	}
	sum = sum.Times(lanes.Const(1).Div(total))
	return sum[:]
}
