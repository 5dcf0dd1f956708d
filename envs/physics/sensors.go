package physics

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Instrument is a sensor that can be read.
type Instrument struct {
	Size int
	// NeedsForces says that it is made from a pass's [Forces].
	NeedsForces bool
	Read        func(*Readings) []lanes.Value
}

// Instrument prepares a sensor. MuJoCo reads those at the start of a step, in its first forward pass.
func (e *Engine) Instrument(s Sensor) (Instrument, error) {
	instrument, err := e.unclipped(s)
	if err != nil {
		return Instrument{}, fmt.Errorf("<%s name=%q>: %w", s.Kind, s.Name, err)
	}
	cutoff, _ := strconv.ParseFloat(strings.TrimSpace(s.Attributes["cutoff"]), 64) // Without one, nothing is clipped.
	if read := instrument.Read; cutoff > 0 {
		instrument.Read = func(r *Readings) (clipped []lanes.Value) {
			for _, x := range read(r) {
				clipped = append(clipped, x.Clamp(-cutoff, cutoff))
			}
			return clipped
		}
	}
	return instrument, nil
}

func vector(read func(*Readings) spatial.Vec) Instrument {
	return Instrument{Size: 3, Read: func(r *Readings) []lanes.Value { return flat(read(r)) }}
}

func (e *Engine) unclipped(s Sensor) (Instrument, error) {
	switch s.Kind {
	case "jointpos", "jointvel":
		return e.jointSensor(s)
	case "gyro", "velocimeter", "accelerometer":
		return e.inertialSensor(s)
	case "subtreecom", "subtreelinvel":
		return e.subtreeSensor(s)
	case "framepos", "framequat", "framexaxis", "frameyaxis", "framezaxis", "framelinvel", "frameangvel":
		return e.frameSensor(s)
	case "contact":
		return e.contactSensor(s)
	}
	return Instrument{}, unsupported("this kind of sensor cannot be read")
}

func (e *Engine) jointSensor(s Sensor) (Instrument, error) {
	i := slices.IndexFunc(e.joints, func(j joint) bool { return j.Name != "" && j.Name == s.Attributes["joint"] && j.Type != Free })
	if i < 0 {
		return Instrument{}, fmt.Errorf("the model has no hinge or slide %q", s.Attributes["joint"])
	}
	return Instrument{Size: 1, Read: func(r *Readings) []lanes.Value {
		if s.Kind == "jointpos" {
			return r.q[e.joints[i].q:][:1]
		}
		return r.v[e.joints[i].v:][:1]
	}}, nil
}

// mount is a frame on a body. A central one is at the body's centre of mass, wherever the parameters put that.
type mount struct {
	Site
	central bool
}

// mount returns the frame of an object that a sensor names.
func (e *Engine) mount(kind, name string) (mount, error) {
	var mounts []Site
	switch kind {
	case "site":
		mounts = e.model.Sites
	case "xbody", "body":
		mounts = []Site{{"world", World, atOrigin}}
		for i, body := range e.model.Bodies {
			mounts = append(mounts, Site{body.Name, i, atOrigin})
		}
	default:
		return mount{}, unsupported(fmt.Sprintf("the frame of a %q cannot be read", kind))
	}
	i := slices.IndexFunc(mounts, func(m Site) bool { return name != "" && m.Name == name })
	if i < 0 {
		return mount{}, fmt.Errorf("the model has no %s %q", kind, name)
	}
	return mount{mounts[i], kind == "body" && mounts[i].Body != World}, nil
}

func (r *Readings) at(m mount) pose {
	if m.central {
		return r.centre(m.Body)
	}
	return r.pose(m.Body, m.Pose)
}

func (r *Readings) motionAt(m mount) spatial.Six { return r.velocity(m.Body, r.at(m).position) }

func (r *Readings) onAxesOf(m mount, v spatial.Vec) spatial.Vec {
	return r.at(m).rotation.Transposed().Apply(v)
}

func (e *Engine) inertialSensor(s Sensor) (Instrument, error) {
	site, err := e.mount("site", s.Attributes["site"])
	switch {
	case s.Kind == "gyro":
		return vector(func(r *Readings) spatial.Vec { return r.onAxesOf(site, r.motionAt(site).Angular()) }), err
	case s.Kind == "velocimeter":
		return vector(func(r *Readings) spatial.Vec { return r.onAxesOf(site, r.motionAt(site).Linear()) }), err
	case e.model.Integrator == RK4:
		return Instrument{}, unsupported("an acceleration cannot be read under the integrator RK4")
	}
	accelerometer := vector(func(r *Readings) spatial.Vec { return r.onAxesOf(site, r.acceleration(site)) })
	accelerometer.NeedsForces = true
	return accelerometer, err
}

// acceleration returns that of a site, against free fall.
func (r *Readings) acceleration(site mount) spatial.Vec {
	b, a := r.tree.body(site.Body), slices.Clone(r.forces.Accelerations)
	if a == nil {
		return spatial.Vec{}
	}
	if b.dof == none {
		return spatial.Vec{}.Sub(spatial.NewVec(r.model.Gravity))
	}
	for _, j := range r.joints {
		if j.Type == Free {
			copy(a[j.v:], flat(b.frame.fromWorld(spatial.Vec(a[j.v:]))))
		}
	}
	d, point := r.tree.dofs[b.dof], b.at(site.Pose).position
	spatialPart := d.acceleration.Add(r.tree.carried(a)[b.dof]).At(point)
	return b.frame.axes.Apply(spatialPart.AddCross(d.velocity.Angular(), d.velocity.At(point)))
}

func (e *Engine) subtreeSensor(s Sensor) (Instrument, error) {
	top, err := e.mount("body", s.Attributes["body"])
	if err == nil && top.Body == World {
		err = unsupported("the world's subtree cannot be read")
	}
	return vector(func(r *Readings) spatial.Vec {
		if s.Kind == "subtreecom" {
			return r.subtrees[top.Body]
		}
		return r.average(top.Body, func(i int) spatial.Vec { return r.velocity(i, r.centre(i).position).Linear() })
	}), err
}

// frameSensor reads one frame from another, which is by default the world's.
func (e *Engine) frameSensor(s Sensor) (Instrument, error) {
	kind, referenceKind := s.Attributes["objtype"], cmp.Or(s.Attributes["reftype"], "xbody")
	object, err := e.mount(kind, s.Attributes["objname"])
	reference, referenceErr := e.mount(referenceKind, cmp.Or(s.Attributes["refname"], "world"))
	turns := s.Kind == "framequat" || strings.HasSuffix(s.Kind, "axis")
	switch {
	case err != nil || referenceErr != nil:
		return Instrument{}, cmp.Or(err, referenceErr)
	case referenceKind == "body" || turns && kind == "body":
		return Instrument{}, unsupported(`a body's principal axes cannot be read, but those of the type "xbody" can`)
	case s.Kind == "framequat":
		return Instrument{Size: 4, Read: func(r *Readings) []lanes.Value {
			q := r.quaternion(reference.Body, reference.Pose)
			return flat(spatial.Quat{q[0], q[1].Neg(), q[2].Neg(), q[3].Neg()}.Mul(r.quaternion(object.Body, object.Pose)))
		}}, nil
	}
	return vector(func(r *Readings) spatial.Vec {
		var inWorld spatial.Vec
		switch place := r.at(object); s.Kind {
		case "framepos":
			inWorld = place.position.Sub(r.at(reference).position)
		case "framelinvel":
			inWorld = r.motionAt(object).Linear().Sub(r.velocity(reference.Body, place.position).Linear())
		case "frameangvel":
			inWorld = r.motionAt(object).Angular().Sub(r.motionAt(reference).Angular())
		default:
			inWorld = place.rotation.Transposed()[s.Kind[len("frame")]-'x']
		}
		return r.onAxesOf(reference, inWorld)
	}), nil
}

// contactSensor counts the contacts between two sides.
func (e *Engine) contactSensor(s Sensor) (Instrument, error) {
	given := func(name, usual string) string { return cmp.Or(strings.TrimSpace(s.Attributes[name]), usual) }
	one, oneErr := e.side(s, "1")
	other, otherErr := e.side(s, "2")
	switch {
	case given("data", "found") != "found" || given("num", "1") != "1" || given("site", "") != "":
		return Instrument{}, unsupported(`it can be read with data="found", num="1" and no site; a body's cfrc_ext has the force`)
	case e.model.Integrator == RK4:
		return Instrument{}, unsupported("it cannot be read under the integrator RK4, but a geom's contacts can")
	}
	return Instrument{Size: 1, Read: func(r *Readings) []lanes.Value {
		return []lanes.Value{r.touches(func(a, b int) bool { return one(a) && other(b) || one(b) && other(a) })}
	}}, cmp.Or(oneErr, otherErr)
}

// side returns which geoms a contact sensor takes for its side "1" or "2".
func (e *Engine) side(s Sensor, n string) (has func(geom int) bool, err error) {
	geoms := e.model.Geoms
	if name := s.Attributes["geom"+n]; name != "" {
		if !slices.ContainsFunc(geoms, func(g Geom) bool { return g.Name == name }) {
			return nil, fmt.Errorf("the model has no geom %q that can touch", name)
		}
		return func(geom int) bool { return geoms[geom].Name == name }, nil
	}
	subtree := s.Attributes["subtree"+n]
	name := cmp.Or(s.Attributes["body"+n], subtree)
	if name == "" {
		return func(int) bool { return true }, nil
	}
	top, err := e.mount("xbody", name)
	return func(geom int) bool {
		return geoms[geom].Body == top.Body || subtree != "" && e.below(geoms[geom].Body, top.Body)
	}, err
}
