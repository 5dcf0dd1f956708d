package mjcf

import (
	"maps"
	"slices"
)

// class holds the default attributes of each kind of part, the weakest first.
type class map[string][]attribute

const mainClass = "main"

// mostDefaults limits the attributes that a class gathers for one kind.
const mostDefaults = 1000

// kindOf returns the kind of part that an element is. All actuators share their defaults.
func kindOf(e *element) string {
	switch e.tag {
	case "motor", "position", "velocity", "damper", "general":
		return "actuator"
	case "fixed", "spatial":
		return "tendon"
	}
	return e.tag
}

// defaults reads a class and those inside it. The outermost has no parent.
func (l *loader) defaults(e *element, parent class) {
	name := mainClass
	l.read(e, nil, func(r *reader) {
		if parent == nil {
			r.choice("class", mainClass)
			parent = l.classes[mainClass]
			return
		}
		name = r.text("class", "")
		r.require(name != "" && l.classes[name] == nil, "class", "needs a name that no other class has")
	})
	if !l.fits(e, len(l.classes)) {
		return
	}
	c := class{}
	maps.Copy(c, parent)
	l.classes[name] = c
	for _, child := range e.children {
		switch kind := kindOf(child); kind {
		case "joint", "geom", "site", "pair", "tendon", "actuator":
			if len(c[kind])+len(child.attributes) > mostDefaults {
				l.refuse(child, "the limit is %d default attributes", mostDefaults)
				return
			}
			c[kind] = slices.Concat(c[kind], child.attributes)
			if kind == "actuator" {
				c[kind] = append(c[kind], attribute{name: shortcut, owner: child})
			}
		case "default", "camera", "equality", "light", "material", "mesh":
		default:
			l.unsupported(child)
		}
	}
	for _, child := range e.children {
		if child.tag == "default" {
			l.defaults(child, c)
		}
	}
}

// className returns the class that an attribute of an element names, or else the inherited one.
func (l *loader) className(e *element, attribute, inherited string) string {
	name, ok := e.own(attribute)
	if !ok {
		return inherited
	}
	if name != mainClass && l.classes[name] == nil {
		l.refuse(e, "there is no default class %.40q", name)
	}
	return name
}

// part reads a part without children over the defaults of its class.
func (l *loader) part(e *element, inherited string, use func(r *reader)) {
	l.unsupported(e.children...)
	l.classed(e, inherited, use)
}

func (l *loader) classed(e *element, inherited string, use func(r *reader)) {
	l.read(e, l.classes[l.className(e, "class", inherited)][kindOf(e)], func(r *reader) {
		r.ignore("name", "class", "group", "user")
		use(r)
	})
}
