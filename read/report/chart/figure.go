// Package chart draws the kinds of figure that a report has. Each is as wide as
// a journal's column, which also suits a phone.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	width  = 3.5 * vg.Inch
	margin = vg.Length(4)
)

// Figure is a drawing that can be written in several formats.
type Figure struct {
	height vg.Length
	draw   func(draw.Canvas)
}

func (f Figure) drawOn(canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	f.draw(draw.Crop(c, margin, -margin, margin, -margin))
}

// SVG returns an svg element, which serves as a file and inside a page.
func (f Figure) SVG() ([]byte, error) {
	canvas := &svgCanvas{Canvas: vgsvg.New(width, f.height+2*margin)}
	f.drawOn(canvas)
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	svg := out.Bytes()[bytes.Index(out.Bytes(), []byte("<svg")):]
	// Each text keeps its width, so the layout holds in whichever font a reader has.
	pieces := bytes.Split(svg, []byte("<text "))
	svg = slices.Clip(pieces[0])
	for i, piece := range pieces[1:] {
		svg = fmt.Appendf(svg, `<text textLength="%.1f" lengthAdjust="spacingAndGlyphs" %s`, canvas.widths[i], piece)
	}
	const family = `style="font-family:Liberation Sans`
	return bytes.ReplaceAll(svg, []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), nil
}

// svgCanvas notes the width of each text.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}

// PDF returns a one-page document.
func (f Figure) PDF() ([]byte, error) {
	canvas := vgpdf.New(width, f.height+2*margin)
	f.drawOn(pdfCanvas{canvas})
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}

// pdfCanvas mends vgpdf's colours and text.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor hands over a colour that is not multiplied by its opacity. vgpdf
// takes it to be so, and would turn every band grey.
func (c pdfCanvas) SetColor(colour color.Color) {
	if faint, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(faint)
	}
	c.Canvas.SetColor(colour)
}

// FillString draws letters as shapes. vgpdf's own text garbles everything
// outside ASCII, and embeds a whole font in each figure.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var buffer sfnt.Buffer
	var path vg.Path
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + scale*vg.Length(p.X), Y: at.Y - scale*vg.Length(p.Y)}
	}
	for _, r := range text {
		// A letter that the font lacks is drawn as its glyph 0, a box.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		var pen vg.Point
		for _, s := range segments {
			next := point(s.Args[0])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(next)
			case sfnt.SegmentOpQuadTo:
				// PDF has only cubic curves.
				control := next.Scale(2.0 / 3)
				next = point(s.Args[1])
				path.CubeTo(control.Add(pen.Scale(1.0/3)), control.Add(next.Scale(1.0/3)), next)
			default:
				path.Line(next)
			}
			pen = next
		}
		at.X += face.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
