package motion

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs"
)

const (
	// longest and fastest, in seconds and frames a second, keep an animation to a few hundred kilobytes.
	longest = 20
	fastest = 40
	// rest is how long the last frame stays before the animation starts again, in seconds.
	rest = 0.8
	// mostLines bounds the floor's grid for a robot that was flung far away.
	mostLines = 2000
)

// The colours are those of the report's figures.
var colours = map[envs.Role]string{
	envs.Limb: "#0072b2", envs.Body: "#d55e00", envs.Fixed: "#777", envs.Block: "#999", envs.Goal: "#e69f00", envs.Arrow: "#009e73",
}

// Shown returns the number of steps that the animation has.
func (f *Film) Shown() int {
	frames := min(len(f.Frames), int(longest/f.StepSeconds)+1)
	if i := slices.IndexFunc(f.Frames[:frames], func(frame []envs.Capsule) bool { return !f.isSound(frame) }); i >= 0 {
		frames = i
	}
	return frames - 1
}

// isSound is false for a frame after the physics has blown up.
func (f *Film) isSound(frame []envs.Capsule) bool {
	return len(frame) > 0 && len(frame) == len(f.Frames[0]) && !slices.ContainsFunc(frame, func(c envs.Capsule) bool {
		return slices.ContainsFunc(slices.Concat(c.From[:], c.To[:]), func(x float64) bool { return !(math.Abs(x) < 1e9) })
	})
}

// SVG returns the animation, which plays in real time and repeats. It needs [Film.Shown] above 0.
func (f *Film) SVG() []byte {
	stride := max(1, int(1/(fastest*f.StepSeconds)))
	var frames [][]envs.Capsule
	for i, last := 0, f.Shown(); i < last+stride; i += stride {
		frames = append(frames, f.Frames[min(i, last)])
	}
	interval := f.StepSeconds * float64(stride)
	frames = append(frames, slices.Repeat(frames[len(frames)-1:], int(math.Ceil(rest/interval)))...)
	a := &animation{view: newView(frames), seconds: interval * float64(len(frames)-1)}

	fmt.Fprintf(a, `<svg xmlns="http://www.w3.org/2000/svg" width="500" height="%.0f" viewBox="0 0 %d %.0f">`+"\n", a.height*500/width, width, a.height)
	fmt.Fprintf(a, `<rect width="%d" height="%.0f" fill="#fff"/><g fill="none" stroke-linecap="round" stroke-linejoin="round">`+"\n", width, a.height)
	if a.followed >= 0 {
		a.floor()
	} else if a.projection == fromAbove {
		a.trail()
	}
	if a.projection == oblique {
		a.shadows()
	}
	for i, part := range frames[0] {
		if i != a.followed {
			a.part(i, part)
		}
	}
	if a.followed >= 0 {
		// Limbs start inside the body.
		a.part(a.followed, frames[0][a.followed])
	}
	a.WriteString("</g></svg>\n")
	return a.Bytes()
}

type animation struct {
	bytes.Buffer
	view
	seconds float64
}

func line(from, to point) string {
	return fmt.Sprintf("M%.0f %.0f %.0f %.0f", from.x, from.y, to.x, to.y)
}

// values returns the attributes that run through a value for each frame, or "" if all are equal.
func (a *animation) values(of func(frame int) string) string {
	values := make([]string, len(a.frames))
	for i := range values {
		values[i] = of(i)
	}
	if !slices.ContainsFunc(values, func(v string) bool { return v != values[0] }) {
		return ""
	}
	return fmt.Sprintf(`dur="%.3fs" repeatCount="indefinite" values="%s"`, a.seconds, strings.Join(values, ";"))
}

func (a *animation) path(attributes string, shape func(frame int) string) {
	fmt.Fprintf(a, `<path %s d="%s">`, attributes, shape(0))
	if values := a.values(shape); values != "" {
		fmt.Fprintf(a, `<animate attributeName="d" %s/>`, values)
	}
	a.WriteString("</path>\n")
}

func (a *animation) stroke(colour string, radius float64) string {
	return fmt.Sprintf(`stroke="%s" stroke-width="%.0f"`, colour, max(4, 2*radius*a.scale))
}

func (a *animation) part(i int, first envs.Capsule) {
	ends := func(frame int) (from, to point) {
		return a.place(frame, a.frames[frame][i].From), a.place(frame, a.frames[frame][i].To)
	}
	if first.Role == envs.Block {
		from, to := ends(0)
		fmt.Fprintf(a, `<path fill="%s" d="M%.0f %.0fH%.0fV%.0fH%.0fZ"/>`+"\n", colours[envs.Block], from.x, from.y, to.x, to.y, from.x)
		return
	}
	attributes := a.stroke(colours[first.Role], first.Radius)
	if first.Role == envs.Limb {
		// Limbs that cross stay apart to the eye.
		attributes += ` stroke-opacity=".8"`
	}
	if first.Role == envs.Arrow {
		attributes = a.stroke(colours[envs.Arrow], 8/a.scale)
	}
	a.path(attributes, func(frame int) string { return line(ends(frame)) })
}

func (a *animation) shadows() {
	for i, first := range a.frames[0] {
		if first.Role == envs.Arrow {
			continue
		}
		a.path(a.stroke("#d5d5d5", 0.7*first.Radius), func(frame int) string {
			c := a.frames[frame][i]
			return line(a.place(frame, a.grounded(c.From)), a.place(frame, a.grounded(c.To)))
		})
	}
}

// trail draws the whole way of the body.
func (a *animation) trail() {
	body := slices.IndexFunc(a.frames[0], func(c envs.Capsule) bool { return c.Role == envs.Body })
	if body < 0 {
		return
	}
	a.way(func(frame int) point { return a.place(frame, a.frames[frame][body].From) })
}

func (a *animation) way(at func(frame int) point) {
	var way strings.Builder
	for i := range a.frames {
		p := at(i)
		fmt.Fprintf(&way, " %.0f %.0f", p.x, p.y)
	}
	fmt.Fprintf(a, `<path stroke="%s" stroke-opacity=".35" stroke-width="8" d="M%s"/>`+"\n", colours[envs.Body], way.String())
}

// floor draws a grid of metres with the way of the body that the camera follows. They slide under that body.
func (a *animation) floor() {
	reach := math.Ceil(2 * width / a.scale)
	var low, high [2]float64
	for axis := range low {
		low[axis], high[axis] = math.Inf(1), math.Inf(-1)
		for i := range a.frames {
			low[axis], high[axis] = min(low[axis], math.Floor(a.spot(i)[axis]-reach)), max(high[axis], a.spot(i)[axis]+reach)
		}
	}
	at := func(x, y float64) point { return a.place(0, [3]float64{x, y}) }
	if y := at(0, 0).y; a.projection == fromSide {
		fmt.Fprintf(a, `<path fill="#eee" d="M0 %.0fH%dV%.0fH0Z"/><path stroke="#777" stroke-width="4" d="M0 %.0fH%d"/>`+"\n", y, width, a.height, y, width)
	}
	var grid, labels strings.Builder
	spacing := math.Ceil(max(high[0]-low[0], high[1]-low[1]) / mostLines)
	for x := low[0]; x <= high[0]; x += spacing {
		p := at(x, 0)
		if a.projection == fromSide {
			grid.WriteString(line(p, point{p.x, p.y + 24}))
		} else {
			grid.WriteString(line(at(x, low[1]), at(x, high[1])))
		}
		if math.Mod(x, 2) == 0 {
			fmt.Fprintf(&labels, `<text x="%.0f" y="%.0f">%.0f m</text>`, p.x, p.y+76, x)
		}
	}
	for y := low[1]; y <= high[1] && a.projection != fromSide; y += spacing {
		grid.WriteString(line(at(low[0], y), at(high[0], y)))
	}
	fmt.Fprintf(a, `<g><path stroke="#bbb" stroke-width="4" d="%s"/><g fill="#555" font-family="Arial,Helvetica,sans-serif" font-size="48" text-anchor="middle">%s</g>`, grid.String(), labels.String())
	if a.projection != fromSide {
		a.way(func(frame int) point { return a.place(0, a.spot(frame)) })
	}
	values := a.values(func(frame int) string {
		shift := a.place(frame, [3]float64{}).minus(at(0, 0))
		return fmt.Sprintf("%.0f %.0f", shift.x, shift.y)
	})
	if values != "" {
		fmt.Fprintf(a, `<animateTransform attributeName="transform" type="translate" %s/>`, values)
	}
	a.WriteString("</g>\n")
}
