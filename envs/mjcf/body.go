package mjcf

import "github.com/evolane/evolane/envs/physics"

// member is an element of a body, with what it inherits from the frames around it.
type member struct {
	*element
	class string
	// frame is nil outside a <frame>.
	frame *physics.Pose
}

// members lists the children of an element, with those of each <frame> in its place.
func (l *loader) members(all []member, e *element, class string, frame *physics.Pose) []member {
	for _, child := range e.children {
		m := member{child, class, frame}
		if child.tag != "frame" {
			all = append(all, m)
			continue
		}
		l.read(child, nil, func(r *reader) {
			r.ignore("name", "childclass")
			all = l.members(all, child, l.className(child, "childclass", class), new(m.place(r.pose())))
		})
	}
	return all
}

// contents reads what is inside a body or the world. A body's joints are numbered
// before those of its children, wherever they stand.
func (l *loader) contents(e *element, body int, class string) {
	var inertial *element
	first, members := len(l.geoms), l.members(nil, e, class, nil)
	for _, m := range members {
		switch tag := m.tag; {
		case l.err != nil:
			return
		case tag == "geom":
			l.geom(m, body)
		case tag == "site":
			l.site(m, body)
		case (tag == "joint" || tag == "freejoint") && body != physics.World:
			l.joint(m, body)
		case tag == "inertial" && body != physics.World && inertial == nil && m.frame == nil:
			inertial = m.element
		case tag != "body" && tag != "camera" && tag != "light":
			l.unsupported(m.element)
		}
	}
	if body != physics.World {
		l.weigh(body, inertial, l.geoms[first:])
	}
	for _, m := range members {
		if m.tag == "body" && l.fits(m.element, len(l.bodies)) {
			l.body(m, body)
		}
	}
}

func (l *loader) body(m member, parent int) {
	l.read(m.element, nil, func(r *reader) {
		r.ignore("name", "childclass", "user")
		r.choice("mocap", "false")
		r.off("gravcomp")
		l.model.Bodies = append(l.model.Bodies, physics.Body{Name: m.name(), Label: m.label(), Parent: parent, Pose: m.place(r.pose())})
	})
	l.bodies = append(l.bodies, m.element)
	l.contents(m.element, len(l.bodies)-1, l.className(m.element, "childclass", m.class))
}

// site keeps a site that has a name, since no other can be of use.
func (l *loader) site(m member, body int) {
	if m.name() == "" {
		return
	}
	site := physics.Site{Name: m.name(), Body: body}
	if l.optional(func() {
		l.fits(m.element, len(l.model.Sites))
		l.part(m.element, m.class, func(r *reader) {
			r.ignore("type", "size", "rgba", "material")
			site.Pose, _ = r.placement()
			site.Pose = m.place(site.Pose)
		})
	}) {
		l.model.Sites = append(l.model.Sites, site)
	}
}
