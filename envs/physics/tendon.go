package physics

import (
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// tendon is a tendon with its Slack worked out, and MuJoCo's tendon_invweight0.
type tendon struct {
	Tendon
	mobility lanes.Value
}

// line is a tendon at one instant.
type line struct {
	length lanes.Value
	// jacobian is how the length grows with each degree of freedom.
	jacobian []lanes.Value
}

// stretch returns the line of every tendon.
func (e *Engine) stretch(t *tree, q []lanes.Value) []line {
	lines := make([]line, len(e.model.Tendons))
	for i, tendon := range e.model.Tendons {
		lines[i] = e.combine(tendon.Terms, q)
		for n := 1; n < len(tendon.Sites); n++ {
			lines[i].span(t, e.model.Sites[tendon.Sites[n-1]], e.model.Sites[tendon.Sites[n]])
		}
	}
	return lines
}

// combine returns the line whose length is a sum over joints.
func (e *Engine) combine(terms []Term, q []lanes.Value) line {
	l := line{jacobian: make([]lanes.Value, e.velocities)}
	for _, term := range terms {
		j := e.joints[term.Joint]
		l.length, l.jacobian[j.v] = l.length.Add(q[j.q].Scale(term.Factor)), l.jacobian[j.v].Plus(term.Factor)
	}
	return l
}

// span adds the straight way between two sites.
func (l *line) span(t *tree, from, to Site) {
	a, b := t.body(from.Body), t.body(to.Body)
	end := b.at(to.Pose).position
	direction, length := unit(end.Sub(a.place(from.Pose, b.frame).position), b.frame.axes[0])
	l.length = l.length.Add(length)
	t.project(l.jacobian, pull{b.frame, end, direction}, b, a)
}

// spring returns the force of the tendon's spring and damper.
func (d tendon) spring(t *tree, l line) lanes.Value {
	shortfall := d.Slack.clamp(l.length).Sub(l.length)
	return shortfall.Scale(d.Stiffness).Sub(t.rate(l.jacobian).Scale(d.Damping))
}

// clamp returns x itself if there is no range.
func (r *Range) clamp(x lanes.Value) lanes.Value {
	if r == nil {
		return x
	}
	return x.Clamp(r.Low, r.High)
}

func (e *Engine) measureTendons() {
	rest := slices.Clone(e.home)
	for _, j := range e.joints {
		if j.Type != Free {
			rest[j.q] = j.Rest
		}
	}
	for i, slack := range e.stretch(e.still(rest), spatial.Constants(rest)) {
		d := tendon{Tendon: e.model.Tendons[i]}
		if length, _ := slack.length.Constant(); d.Slack == nil {
			d.Slack = &Range{length, length}
		}
		e.tendons = append(e.tendons, d)
	}
}
