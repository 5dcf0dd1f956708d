package chart

import (
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/evolane/evolane/envs"
)

const boardWidth = vg.Length(39)

// Games draws a column of boards for each opponent. The controller moves first in the upper row.
func Games(games []envs.Game) Figure {
	const rowHeight = boardWidth + 17
	var opponents []string
	for _, game := range games {
		opponents = append(opponents, game.Opponent)
	}
	opponents = slices.Compact(opponents)
	piece := func(own bool) func(draw.Canvas, vg.Point, vg.Point) {
		return func(c draw.Canvas, _, right vg.Point) { stone(c, right.Sub(vg.Point{X: 4}), 3.8, own) }
	}
	return withLegend([]key{{"controller", piece(true)}, {"opponent", piece(false)}}, Figure{12 + 2*rowHeight, func(c draw.Canvas) {
		label := textStyle(7.5)
		label.XAlign, label.YAlign = draw.XCenter, draw.YTop
		for _, game := range games {
			column := vg.Length(slices.Index(opponents, game.Opponent)) + 0.5
			top := vg.Point{X: c.Min.X + column*(c.Max.X-c.Min.X)/vg.Length(len(opponents)), Y: c.Max.Y - 12}
			if game.First {
				c.FillText(label, top.Add(vg.Point{Y: 11}), game.Opponent)
			} else {
				top.Y -= rowHeight
			}
			board(c, top.Sub(vg.Point{X: boardWidth / 2}), game)
			c.FillText(label, top.Sub(vg.Point{Y: boardWidth + 2}), game.Outcome)
		}
	}})
}

func board(c draw.Canvas, corner vg.Point, game envs.Game) {
	side := vg.Length(game.Side)
	cell := boardWidth / side
	at := func(column, row vg.Length) vg.Point { return corner.Add(vg.Point{X: column * cell, Y: -row * cell}) }
	for i := vg.Length(1); i < side; i++ {
		c.StrokeLines(solid(Grey, 0.5), []vg.Point{at(i, 0), at(i, side)}, []vg.Point{at(0, i), at(side, i)})
	}
	for turn, move := range game.Moves {
		centre, own := at(vg.Length(move%game.Side)+0.5, vg.Length(move/game.Side)+0.5), game.First == (turn%2 == 0)
		stone(c, centre, 0.41*cell, own)
		number := textStyle(7)
		number.XAlign, number.YAlign = draw.XCenter, draw.YCenter
		if own {
			number.Color = color.White
		}
		c.FillText(number, centre.Add(vg.Point{Y: 0.3}), strconv.Itoa(turn+1))
	}
}

func stone(c draw.Canvas, centre vg.Point, radius vg.Length, own bool) {
	if own {
		Style{Colour: Blue}.mark(c, centre, radius, 1, false)
	} else {
		Style{Colour: Vermilion}.mark(c, centre, radius, 1, true)
	}
}
