package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const plotHeight = 160

// Line is a sequence of points. Low and High, if set, bound a band around it.
type Line struct{ X, Y, Low, High []float64 }

// Series is what a figure shows of one variant.
type Series struct {
	Label string
	Style Style
	Line
	// Unfinished are drawn as thin lines that end in a hollow mark.
	Unfinished []Line
}

func extents(all []Series) (x, y extent) {
	for _, s := range all {
		for _, l := range append([]Line{s.Line}, s.Unfinished...) {
			x.add(l.X...)
			y.add(slices.Concat(l.Y, l.Low, l.High)...)
		}
	}
	return x, y
}

func (at place) all(x, y []float64) []vg.Point {
	points := make([]vg.Point, len(y))
	for i := range y {
		points[i] = at(x[i], y[i])
	}
	return points
}

func legend(all []Series, lines, marks bool) []key {
	var keys []key
	for _, s := range all {
		keys = append(keys, key{s.Label, func(c draw.Canvas, left, right vg.Point) {
			if lines {
				c.StrokeLines(s.Style.line(1.2), []vg.Point{left, right})
			}
			if marks {
				s.Style.mark(c, left.Add(right).Scale(0.5), 2, 1, false)
			}
		}})
	}
	return keys
}

// Curves draws lines with their bands, from x = 0. A logarithmic y axis needs positive values.
func Curves(axes Axes, all []Series, logarithmic bool) Figure {
	x, y := extents(all)
	x.add(0)
	y.add(axes.Scores...)
	p := axes.plot(x.padded(0), y.padded(0.04))
	height := func(y float64) float64 { return y }
	if logarithmic && y.low > 0 {
		// plot.LogScale leaves room for the axis's title at the wrong place.
		height = math.Log10
		p.Y.Min, p.Y.Max, p.Y.Tick.Marker = height(y.low/1.6), height(y.high*1.6), plot.TickerFunc(logTicks)
	}
	return withLegend(legend(all, true, false), painter(func(c draw.Canvas, linear place) {
		at := place(func(x, y float64) vg.Point { return linear(x, height(y)) })
		for _, s := range all {
			upper := at.all(s.X, s.High)
			slices.Reverse(upper)
			c.FillPolygon(faint(s.Style.Colour, min(0.16, 0.55/float64(len(all)))), append(at.all(s.X, s.Low), upper...))
			for _, l := range s.Unfinished {
				c.StrokeLines(solid(faint(s.Style.Colour, 0.7), 0.4), at.all(l.X, l.Y))
				Style{Colour: s.Style.Colour}.mark(c, at(l.X[len(l.X)-1], l.Y[len(l.Y)-1]), 1.3, 0.85, true)
			}
		}
		for _, s := range all {
			c.StrokeLines(s.Style.line(1.2), at.all(s.X, s.Y))
			if len(s.X) == 1 {
				s.Style.mark(c, at(s.X[0], s.Y[0]), 2, 1, false)
			}
		}
	}).figure(p, plotHeight))
}

// Agreement draws points on two axes with one range, and the line where both are equal.
func Agreement(axes Axes, all []Series) Figure {
	both, y := extents(all)
	both.add(y.low, y.high)
	both = both.padded(0.04)
	points := 0
	for _, s := range all {
		points += len(s.X)
	}
	radius, opacity := vg.Length(1.9), 0.8
	if points > 200 {
		radius, opacity = 1, 0.35
	}
	return withLegend(legend(all, false, true), painter(func(c draw.Canvas, at place) {
		c.StrokeLines(solid(Grey, 0.6), []vg.Point{at(both.low, both.low), at(both.high, both.high)})
		for _, s := range all {
			for _, point := range at.all(s.X, s.Y) {
				s.Style.mark(c, point, radius, opacity, false)
			}
		}
	}).figure(axes.plot(both, both), plotHeight+20))
}

// mostUpright labels fit along an axis.
const mostUpright = 24

// Mark indexes a point of some series.
type Mark struct{ Series, Point int }

// Sweep draws estimates with their intervals. A point's x indexes the values, which lines join in runs of so many.
// The best point gets a ring, and its value is named even where not all can be.
func Sweep(axes Axes, values []string, run int, best Mark, all []Series) Figure {
	_, y := extents(all)
	p := axes.plot(extent{low: -0.5, high: float64(len(values)) - 0.5}, y.padded(0.06))
	var ticks plot.ConstantTicks
	var widest, extra vg.Length
	every := (len(values) + mostUpright - 1) / mostUpright
	for i := int(all[best.Series].X[best.Point]) % every; i < len(values); i += every {
		ticks, widest = append(ticks, plot.Tick{Value: float64(i), Label: values[i]}), max(widest, textStyle(7.5).Width(values[i]))
	}
	if p.X.Tick.Marker = ticks; (widest+3)*vg.Length(len(ticks)) > 0.78*width {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign, extra = math.Pi/2, draw.XRight, draw.YCenter, widest
	}
	return withLegend(legend(all, true, true), painter(func(c draw.Canvas, at place) {
		for n, s := range all {
			// Series stand side by side, so that their intervals do not hide each other.
			aside := 0.3 * (float64(n) - float64(len(all)-1)/2) / float64(len(all))
			shifted := place(func(x, y float64) vg.Point { return at(x+aside, y) })
			runs := make([][]vg.Point, len(values))
			for i, x := range s.X {
				runs[int(x)/run] = append(runs[int(x)/run], shifted(x, s.Y[i]))
			}
			c.StrokeLines(s.Style.line(0.9), runs...)
			for i, x := range s.X {
				c.StrokeLines(solid(s.Style.Colour, 0.7), []vg.Point{shifted(x, s.Low[i]), shifted(x, s.High[i])})
				s.Style.mark(c, shifted(x, s.Y[i]), 2, 1, false)
				if best == (Mark{n, i}) {
					Style{Colour: Ink}.mark(c, shifted(x, s.Y[i]), 5, 1, true)
				}
			}
		}
	}).figure(p, plotHeight+extra))
}
