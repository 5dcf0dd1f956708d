package locomotion

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
)

// What a joint's positions and velocities are called, by how many it has: it is a hinge or slide, a ball, or free.
var (
	positionLabels = map[int][]string{1: {"position"}, 4: {"qw", "qx", "qy", "qz"}, 7: {"x", "y", "z", "qw", "qx", "qy", "qz"}}
	velocityLabels = map[int][]string{1: {"velocity"}, 3: {"wx", "wy", "wz"}, 6: {"vx", "vy", "vz", "wx", "wy", "wz"}}
)

// observationNames calls each value after what its expression reads, or else by its number.
func (r *referee) observationNames(m moment) (names []string) {
	h, sizes := rehearsed(r.hear(m)), make([]int, len(r.observation))
	for i, e := range r.observation {
		sizes[i] = len(rehearsed(h.Evaluate(e)))
	}
	taken := map[string]bool{}
	for i, e := range r.observation {
		for _, name := range h.Labels(e, sizes[i], r.labels) {
			for n := len(names); taken[name] || !envs.IsName(name); n++ {
				name = fmt.Sprint(n)
			}
			names, taken[name] = append(names, name), true
		}
	}
	return names
}

// labels returns those of a list that has values for each joint, body or actuator, and else nil.
func (r *referee) labels(list string) (labels []string) {
	_, axes := r.axes()
	group, field, _ := strings.Cut(list, ".")
	switch {
	case list == "qpos" || list == "lagging_qpos":
		return ofJoints(r.Joints, func(j joint) []string { return positionLabels[j.Positions] })
	case list == "qvel":
		return ofJoints(r.Joints, func(j joint) []string { return velocityLabels[j.Velocities] })
	case strings.HasPrefix(list, "qfrc_"):
		return ofJoints(r.Joints, func(j joint) []string { return expression.Indexed(list, j.Velocities) })
	case group == "joints":
		return ofParts(axes, []string{cmp.Or(map[string]string{"qpos": "position", "qvel": "velocity"}[field], field)})
	case group == "bodies":
		return ofParts(r.Bodies, expression.Indexed(field, bodyFields[field]))
	case list == "action" && r.rules.Actions == 0:
		return ofParts(r.actuatorNames(), []string{"action"})
	}
	return nil
}

func ofJoints(joints []joint, values func(joint) []string) (labels []string) {
	for i, j := range joints {
		labels = slices.Concat(labels, ofParts([]string{cmp.Or(j.Name, fmt.Sprint("joint", i))}, values(j)))
	}
	return labels
}

func ofParts(parts, values []string) (labels []string) {
	for i, part := range parts {
		for _, value := range values {
			labels = append(labels, cmp.Or(part, fmt.Sprint(i))+"."+value)
		}
	}
	return labels
}
