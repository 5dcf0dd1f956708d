package chart

import (
	"bytes"
	"compress/zlib"
	"image/color"
	"io"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"
)

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 100: "100", 1234567.8: "1,234,568", -1234.5678: "−1,235", 0.25: "0.25", 0.0012345: "0.001234", 999.99: "1,000", -1e-7: "−1e−07", 3e20: "3e+20",
	} {
		if got := Number(x, 4); got != want {
			t.Errorf("%v is spelt %s, want %s", x, got, want)
		}
	}
	if got := Fixed(1)(-0.01); got != "0.0" {
		t.Errorf("a zero is spelt %s", got)
	}
}

func TestAnyFiniteScoresCanBeDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOfN(rapid.Float64Range(-3e300, 3e300), 1, 5).Draw(t, "scores")
		series := []Series{{Line: Line{X: []float64{1, 2, 3, 4, 5}[:len(scores)], Y: scores}}}
		for _, f := range []Figure{
			Curves(Axes{}, series, false), Curves(Axes{}, series, true), Agreement(Axes{}, series), Boxes(Axes{}, []Box{{Scores: scores}}),
		} {
			if svg, err := f.SVG(); err != nil || bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
				t.Fatalf("%v\n%s", err, svg)
			}
		}
	})
}

func TestASweepJoinsOnlyThePointsOfARun(t *testing.T) {
	const inLegend = 1
	y := []float64{1, 5, 2, 6}
	series := []Series{{Style: Nth(1), Line: Line{X: []float64{0, 1, 2, 3}, Y: y, Low: y, High: y}}}
	for run, lines := range map[int]int{4: 1, 2: 2} {
		svg, err := Sweep(Axes{}, make([]string, 4), run, Mark{}, series).SVG()
		if dashed := bytes.Count(svg, []byte("stroke-dasharray")) - inLegend; err != nil || dashed != lines {
			t.Errorf("runs of %d have %d lines: %v", run, dashed, err)
		}
	}
}

func TestTicksAreFewAndInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var e extent
		e.add(rapid.SliceOfN(rapid.Float64Range(-1e9, 1e9), 1, 2).Draw(t, "ends")...)
		e = e.padded(0.04)
		ticks, slack := roundTicks(e.low, e.high), 1e-9*math.Abs(e.high-e.low)
		if len(ticks) < 2 || len(ticks) > 7 || ticks[0].Value < e.low-slack || ticks[0].Label == ticks[1].Label {
			t.Fatalf("%v has the ticks %v", e, ticks)
		}
	})
}

func TestAFaintColourKeepsItsHueInPDF(t *testing.T) {
	pdf, err := Figure{10, func(c draw.Canvas) {
		c.SetColor(faint(color.NRGBA{R: 255}, 0.1))
		c.Fill(c.Path())
	}}.PDF()
	if err != nil {
		t.Fatal(err)
	}
	_, stream, _ := bytes.Cut(pdf, []byte("stream\n"))
	page, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	if commands, _ := io.ReadAll(page); !bytes.Contains(commands, []byte("1.000 0.000 0.000 rg")) {
		t.Errorf("no red in:\n%s", commands)
	}
}

func TestSeriesOfOneFigureDifferWithoutColour(t *testing.T) {
	for i := range Colours {
		for j := range i {
			if a, b := Nth(i), Nth(j); slices.Equal(a.dashes, b.dashes) || a.corners == b.corners && a.turn == b.turn {
				t.Errorf("series %d and %d look alike", j, i)
			}
		}
	}
}

func TestABoxPlotsFirstTickIsWhole(t *testing.T) {
	svg, err := Boxes(Axes{}, []Box{{Scores: []float64{1075, 3000}}}).SVG()
	if err != nil || !bytes.Contains(svg, []byte(">1,000<")) || bytes.Contains(svg, []byte(` x="-`)) {
		t.Errorf("%v\n%s", err, svg)
	}
}
