package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/evolane/evolane/internal/numeric/stats"
)

// Box is a group of scores.
type Box struct {
	Label              string
	Style              Style
	Scores, Unfinished []float64
}

const (
	axisHeight = 24
	// mostDots is where single scores stop being told apart.
	mostDots = 100
)

// Boxes draws Tukey's box plots, each under its label, with the scores as dots.
func Boxes(axes Axes, boxes []Box) Figure {
	const boxHeight = 18.5
	var x extent
	x.add(axes.Scores...)
	var height vg.Length
	style, labels := textStyle(7.5), make([][]string, len(boxes))
	style.YAlign = draw.YTop
	for i, b := range boxes {
		x.add(slices.Concat(b.Scores, b.Unfinished)...)
		labels[i] = wrap(style, b.Label, 0.85*width)
		height += boxHeight + vg.Length(len(labels[i]))*lineHeight
	}
	p := axes.plot(x.padded(0.04), extent{high: 1})
	p.HideY()
	boxed := painter(func(c draw.Canvas, at place) {
		top := c.Max.Y
		for i, b := range boxes {
			writeLines(c, style, vg.Point{X: c.Min.X, Y: top}, labels[i])
			top -= boxHeight + vg.Length(len(labels[i]))*lineHeight
			b.draw(c, func(score float64, rise vg.Length) vg.Point {
				return vg.Point{X: at(score, 0).X, Y: top + 0.6*boxHeight + rise}
			})
		}
	}).figure(p, axisHeight+height)
	// With no y axis, nothing else leaves room for the left half of the first tick's label.
	var overhang vg.Length
	if ticks := roundTicks(p.X.Min, p.X.Max); len(ticks) > 0 {
		overhang = style.Width(ticks[0].Label) / 2
	}
	return Figure{boxed.height, func(c draw.Canvas) { boxed.draw(draw.Crop(c, overhang, 0, 0, 0)) }}
}

func (b Box) draw(c draw.Canvas, at func(score float64, rise vg.Length) vg.Point) {
	const half = 5
	sorted := slices.Sorted(slices.Values(b.Scores))
	dots := sorted
	if len(sorted) > 1 {
		q1, median, q3 := stats.Quantile(sorted, 0.25), stats.Quantile(sorted, 0.5), stats.Quantile(sorted, 0.75)
		outside := func(x float64) bool { return x < q1-1.5*(q3-q1) || x > q3+1.5*(q3-q1) }
		var whiskers extent
		whiskers.add(append(slices.DeleteFunc(slices.Clone(sorted), outside), q1, q3)...)
		outline := vg.Rectangle{Min: at(q1, -half), Max: at(q3, half)}.Path()
		c.SetColor(faint(b.Style.Colour, 0.18))
		c.Fill(outline)
		edge := solid(b.Style.Colour, 0.7)
		c.SetLineStyle(edge)
		c.Stroke(outline)
		c.StrokeLines(edge,
			[]vg.Point{at(whiskers.low, 0), at(q1, 0)}, []vg.Point{at(whiskers.low, -half/2), at(whiskers.low, half/2)},
			[]vg.Point{at(whiskers.high, 0), at(q3, 0)}, []vg.Point{at(whiskers.high, -half/2), at(whiskers.high, half/2)})
		c.StrokeLines(solid(Ink, 1.2), []vg.Point{at(median, -half), at(median, half)})
		if len(dots) > mostDots {
			dots = slices.DeleteFunc(dots, func(x float64) bool { return !outside(x) })
		}
	}
	dot := Style{Colour: b.Style.Colour}
	for i, x := range slices.Concat(dots, b.Unfinished) {
		dot.mark(c, at(x, vg.Length(7*(scatter(i)-0.5))), 1.3, 0.85, i >= len(dots))
	}
}

// scatter spreads any number of items evenly over [0, 1), the first in the middle.
func scatter(i int) float64 { return math.Mod(0.5+float64(i)*math.Phi, 1) }

// Span is a stretch of a timeline.
type Span struct {
	From, To float64
	// Kind indexes the timeline's kinds.
	Kind int
}

// Kind is a kind of span.
type Kind struct {
	Label  string
	Colour color.NRGBA
}

// Track is one trial's row of a timeline.
type Track struct {
	Number     int
	Spans      []Span
	Unfinished bool
}

// Timeline draws tracks from the top down. An unfinished one ends in a hollow mark.
func Timeline(axes Axes, kinds []Kind, tracks []Track, end float64) Figure {
	rows := float64(len(tracks))
	p := axes.plot(extent{high: end}, extent{high: rows})
	rowHeight := min(14, max(3, 135/vg.Length(rows)))
	var ticks plot.ConstantTicks
	for i := 0; i < len(tracks); i += int(math.Ceil(float64(8 / rowHeight))) {
		ticks = append(ticks, plot.Tick{Value: rows - float64(i) - 0.5, Label: strconv.Itoa(tracks[i].Number)})
	}
	p.Y.Tick.Marker = ticks
	var keys []key
	for k, kind := range kinds {
		if !slices.ContainsFunc(tracks, func(t Track) bool { return slices.ContainsFunc(t.Spans, func(s Span) bool { return s.Kind == k }) }) {
			continue
		}
		keys = append(keys, key{kind.Label, func(c draw.Canvas, left, right vg.Point) {
			c.SetColor(kind.Colour)
			c.Fill(box(left.X+6, left.Y-3, right.X, right.Y+3))
		}})
	}
	return withLegend(keys, painter(func(c draw.Canvas, at place) {
		for i, track := range tracks {
			top := rows - float64(i)
			paths := make([]vg.Path, len(kinds))
			for _, span := range track.Spans {
				paths[span.Kind] = append(paths[span.Kind], vg.Rectangle{Min: at(span.From, top-0.88), Max: at(span.To, top-0.12)}.Path()...)
			}
			for kind, path := range paths {
				if len(path) > 0 {
					c.SetColor(kinds[kind].Colour)
					c.Fill(path)
				}
			}
			if track.Unfinished && len(track.Spans) > 0 {
				Style{Colour: Ink}.mark(c, at(track.Spans[len(track.Spans)-1].To, top-0.5), 1.6, 1, true)
			}
		}
	}).figure(p, axisHeight+6+vg.Length(rows)*rowHeight))
}
