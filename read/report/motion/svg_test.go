package motion

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"math"
	"testing"

	"github.com/evolane/evolane/envs"
)

// gliding returns a film of a ball that moves by a step in each frame.
func gliding(frames int, seconds float64, step [3]float64) *Film {
	f := &Film{StepSeconds: seconds}
	for i := range frames {
		at := [3]float64{step[0] * float64(i), step[1] * float64(i), 1 + step[2]*float64(i)}
		f.Frames = append(f.Frames, []envs.Capsule{{From: at, To: at, Radius: 0.5, Role: envs.Body}})
	}
	return f
}

func TestTheViewLooksAlongTheAxisInWhichNothingMoves(t *testing.T) {
	for want, step := range map[projection][3]float64{fromSide: {1, 0, 1}, fromAbove: {1, 1, 0}, oblique: {1, 1, 1}} {
		film := gliding(30, 0.05, step)
		v := newView(film.Frames)
		if v.projection != want {
			t.Errorf("steps of %v are seen in projection %d", step, v.projection)
		}
		for i, frame := range film.Frames {
			if p := v.place(i, frame[0].From); p.x < 0 || p.x > width || p.y < 0 || p.y > v.height {
				t.Errorf("steps of %v: frame %d has the ball at %v", step, i, p)
			}
		}
	}
}

func TestALongFineFilmPlaysInRealTimeAndStaysSmall(t *testing.T) {
	svg := gliding(100_000, 0.001, [3]float64{1000, 1, 0.001}).SVG()
	if !bytes.Contains(svg, []byte(`dur="20.800s"`)) || len(svg) > 300_000 {
		t.Errorf("%d bytes: %.300s", len(svg), svg)
	}
}

func TestAFilmEndsWhereThePhysicsBlewUp(t *testing.T) {
	film := gliding(10, 0.05, [3]float64{1, 0, 0})
	film.Frames[7][0].To[2] = math.NaN()
	if film.Shown() != 6 || bytes.Contains(film.SVG(), []byte("NaN")) {
		t.Errorf("%d steps are shown", film.Shown())
	}
}

type element struct {
	Fill     string    `xml:"fill,attr"`
	Stroke   string    `xml:"stroke,attr"`
	Children []element `xml:",any"`
}

func TestABentWayIsALineAndNotAnArea(t *testing.T) {
	var root element
	if err := xml.Unmarshal(gliding(30, 0.05, [3]float64{1, 1, 1}).SVG(), &root); err != nil {
		t.Fatal(err)
	}
	var visit func(e element, inherited string)
	visit = func(e element, inherited string) {
		fill := cmp.Or(e.Fill, inherited)
		if e.Stroke != "" && fill != "none" {
			t.Errorf("a line in %s is filled with %s", e.Stroke, fill)
		}
		for _, child := range e.Children {
			visit(child, fill)
		}
	}
	visit(root, "black")
}
