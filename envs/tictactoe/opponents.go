package tictactoe

import (
	"cmp"
	"math/bits"
)

// opponent is one of the players of James and Tucker's ANJI.
type opponent struct {
	name string
	// moves returns the cells that it picks from at random.
	moves func(board) cells
}

var opponents = [...]opponent{
	{"best", best},
	{"forkable", forkable},
	{"center", func(b board) cells { return cmp.Or(b.open()&centre, b.open()) }},
	{"random", board.open},
	{"bad", func(b board) cells { return cmp.Or(b.open()&sides, b.open()&corners, centre) }},
}

// best never loses.
func best(b board) cells {
	if move := cmp.Or(forced(b), fork(b)); move != 0 {
		return move
	}
	open := b.open()
	switch centreTaken := open&centre == 0; {
	case b.own == centre && (b.other == falling&^centre || b.other == rising&^centre):
		return 1 << 1
	case centreTaken && open&(1<<0) != 0 && b.other&(1<<1|1<<3) != 0:
		return 1 << 0
	case centreTaken && open&(1<<8) != 0 && b.other&(1<<5|1<<7) != 0:
		return 1 << 8
	}
	return strongest(open)
}

// forkable wins and blocks, but does not see two threats coming.
func forkable(b board) cells {
	if move := forced(b); move != 0 {
		return move
	}
	if b.other == centre && b.own.count() == 1 && b.own&corners != 0 {
		return 1 << (8 - b.own.lowest())
	}
	return strongest(b.open())
}

// forced returns any cell of an empty board, else a win, else a block, else none.
func forced(b board) cells {
	if b.open() == everyCell {
		return everyCell
	}
	win, _ := b.threats()
	block, _ := b.turned().threats()
	return cmp.Or(win, block)
}

// fork returns the highest cell that makes two threats, or none.
func fork(b board) cells {
	for open := b.open(); open != 0; {
		cell := cells(1) << (bits.Len16(uint16(open)) - 1)
		if _, threats := (board{b.own | cell, b.other}).threats(); threats >= 2 {
			return cell
		}
		open &^= cell
	}
	return 0
}

func strongest(open cells) cells { return cmp.Or(open&centre, open&corners, open) }
