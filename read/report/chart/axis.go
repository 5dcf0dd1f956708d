package chart

import (
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// extent is the range of the values seen so far.
type extent struct {
	low, high float64
	set       bool
}

func (e *extent) add(values ...float64) {
	for _, v := range values {
		if !e.set {
			*e = extent{v, v, true}
		}
		e.low, e.high = min(e.low, v), max(e.high, v)
	}
}

// padded leaves a share of the range free at each end, and widens a range with one value.
func (e extent) padded(share float64) extent {
	pad := share * (e.high - e.low)
	if size := max(math.Abs(e.low), math.Abs(e.high)); e.high-e.low <= max(1e-6*size, 1e-100) {
		pad = max(0.05*size, 0.5)
	}
	return extent{e.low - pad, e.high + pad, true}
}

func (e extent) apply(axis *plot.Axis) { axis.Min, axis.Max = e.low, e.high }

// roundTicks marks multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) []plot.Tick {
	const most = 6
	power := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if (high-low)/(factor*power) <= most {
			step = factor * power
		}
	}
	var ticks []plot.Tick
	for n := math.Ceil(low / step); n*step <= high; n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: Number(n*step, 8)})
	}
	return ticks
}

// logTicks marks 1, 2 and 5 times each power of ten, or the powers alone over a
// wide range, on an axis of exponents.
func logTicks(low, high float64) []plot.Tick {
	factors := []float64{1, 2, 5}
	if high-low > 2.5 {
		factors = factors[:1]
	}
	var ticks []plot.Tick
	for exponent := math.Floor(low); exponent <= high; exponent += math.Ceil((high - low) / 8) {
		for _, factor := range factors {
			if at := exponent + math.Log10(factor); at >= low && at <= high {
				ticks = append(ticks, plot.Tick{Value: at, Label: Number(factor*math.Pow(10, exponent), 3)})
			}
		}
	}
	return ticks
}

// Axes names a figure's axes.
type Axes struct {
	X, Y string
	// Scores lie within the range of a curve's or a box plot's scores, even if they are not drawn.
	Scores []float64
}

func (a Axes) plot(x, y extent) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = strings.Join(wrap(textStyle(8), a.X, 0.8*width), "\n"), a.Y
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = textStyle(8).Font, Ink
		axis.Tick.Label.Font, axis.Tick.Label.Color = textStyle(7.5).Font, Ink
		axis.LineStyle, axis.Tick.LineStyle = solid(Ink, 0.5), solid(Ink, 0.5)
		axis.Tick.Length, axis.Padding, axis.Label.Padding = 2.5, 0, 2
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	x.apply(&p.X)
	y.apply(&p.Y)
	return p
}

// place maps data to the canvas.
type place func(x, y float64) vg.Point

// painter adapts a function to plot.Plotter, and draws the grid under it.
type painter func(c draw.Canvas, at place)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	grid := solid(gridColour, 0.4)
	if p.Y.Label.Text == "" {
		for _, tick := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
			c.StrokeLine2(grid, x(tick.Value), c.Min.Y, x(tick.Value), c.Max.Y)
		}
	}
	for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
		c.StrokeLine2(grid, c.Min.X, y(tick.Value), c.Max.X, y(tick.Value))
	}
	paint(c, func(dataX, dataY float64) vg.Point { return vg.Point{X: x(dataX), Y: y(dataY)} })
}

func (paint painter) figure(p *plot.Plot, height vg.Length) Figure {
	p.Add(paint)
	return Figure{height, p.Draw}
}
