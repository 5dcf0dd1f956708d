package chart

import (
	"image/color"
	"math"
	"sort"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Okabe and Ito's palette, which survives the common kinds of colour blindness.
var (
	Blue       = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	Vermilion  = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	Green      = color.NRGBA{0x00, 0x9e, 0x73, 0xff}
	Purple     = color.NRGBA{0xcc, 0x79, 0xa7, 0xff}
	Orange     = color.NRGBA{0xe6, 0x9f, 0x00, 0xff}
	Sky        = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}
	Ink        = color.NRGBA{0x22, 0x22, 0x22, 0xff}
	Grey       = color.NRGBA{0x99, 0x99, 0x99, 0xff}
	bandColour = color.NRGBA{0xfc, 0xf2, 0xdb, 0xd8}
	gridColour = color.NRGBA{0xe6, 0xe6, 0xe6, 0xff}
)

// Style tells a series from the others, by colour and in print without it.
type Style struct {
	Colour  color.NRGBA
	dashes  []vg.Length
	corners int
	// turn rotates the symbol, by that share of the angle between two corners.
	turn float64
}

// Colours is the number of series that one figure can tell apart.
const Colours = 7

// Nth returns the style of a figure's nth series.
func Nth(n int) Style {
	colours := [Colours]color.NRGBA{Blue, Vermilion, Green, Purple, Ink, Orange, Sky}
	dashes := [Colours][]vg.Length{nil, {5, 1.5}, {2.4, 1.2}, {6, 1.3, 1.3, 1.3}, {1, 2}, {10, 3}, {4, 1.2, 1, 1.2, 1, 1.2}}
	corners, turns := [Colours]int{0, 3, 4, 5, 3, 4, 5}, [Colours]float64{4: 0.5, 0.5, 0.5}
	n %= Colours
	return Style{colours[n], dashes[n], corners[n], turns[n]}
}

func (s Style) line(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: s.Colour, Width: width, Dashes: s.dashes}
}

func solid(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

func faint(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// mark draws the series' symbol.
func (s Style) mark(c draw.Canvas, at vg.Point, radius vg.Length, opacity float64, hollow bool) {
	var path vg.Path
	if s.corners == 0 {
		path = circle(at, radius)
	}
	for i := range s.corners {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + s.turn) / float64(s.corners))
		corner := at.Add(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(1.25 * radius))
		if i == 0 {
			path.Move(corner)
		} else {
			path.Line(corner)
		}
	}
	path.Close()
	c.SetLineStyle(solid(faint(s.Colour, opacity), 0.5))
	if hollow {
		c.Stroke(path)
	} else {
		c.Fill(path)
	}
}

func circle(centre vg.Point, radius vg.Length) (path vg.Path) {
	path.Move(vg.Point{X: centre.X + radius, Y: centre.Y})
	path.Arc(centre, radius, 0, 2*math.Pi)
	return path
}

func box(x0, y0, x1, y1 vg.Length) vg.Path {
	return vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}.Path()
}

const lineHeight = vg.Length(9.5)

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: Ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

func wrap(style text.Style, s string, room vg.Length) []string {
	return Wrap(s, func(line string) bool { return style.Width(line) <= room })
}

// Wrap breaks text into lines that fit, between words where it can. Nothing is
// left out, since the labels of a sweep may differ anywhere.
func Wrap(s string, fits func(line string) bool) (lines []string) {
	for rest := []rune(s); len(lines) == 0 || len(rest) > 0; {
		fit := sort.Search(len(rest), func(i int) bool { return i > 0 && !fits(string(rest[:i+1])) })
		line := string(rest[:fit])
		if space := strings.LastIndex(line, " "); fit < len(rest) && rest[fit] != ' ' && space > 0 {
			line = line[:space+1]
		}
		lines, rest = append(lines, strings.TrimSpace(line)), rest[utf8.RuneCountInString(line):]
	}
	return lines
}

// writeLines writes from the first line downwards.
func writeLines(c draw.Canvas, style text.Style, first vg.Point, lines []string) {
	for i, line := range lines {
		c.FillText(style, first.Sub(vg.Point{Y: vg.Length(i) * lineHeight}), line)
	}
}

// key is an entry of a legend.
type key struct {
	label  string
	sample func(c draw.Canvas, left, right vg.Point)
}

// withLegend puts keys above a figure, in as many lines as they need.
func withLegend(keys []key, f Figure) Figure {
	const sample, gap, space = 16, 3, 9
	if len(keys) == 0 {
		return f
	}
	style, room := textStyle(7.5), width-2*margin
	style.YAlign = draw.YCenter
	places, labels := make([]vg.Point, len(keys)), make([][]string, len(keys))
	var next vg.Point
	for i, k := range keys {
		labels[i] = wrap(style, k.label, room-sample-gap)
		needed := sample + gap + style.Width(k.label)
		if next.X > 0 && next.X+needed > room {
			next = vg.Point{Y: next.Y - lineHeight}
		}
		places[i] = next
		next = next.Add(vg.Point{X: needed + space, Y: -vg.Length(len(labels[i])-1) * lineHeight})
	}
	height := lineHeight - next.Y + 4
	return Figure{f.height + height, func(c draw.Canvas) {
		for i, k := range keys {
			left := places[i].Add(vg.Point{X: c.Min.X, Y: c.Max.Y - lineHeight/2})
			k.sample(c, left, left.Add(vg.Point{X: sample}))
			writeLines(c, style, left.Add(vg.Point{X: sample + gap, Y: 0.5}), labels[i])
		}
		f.draw(draw.Crop(c, 0, 0, 0, -height))
	}}
}
