// Package tictactoe is the game of Akaike et al. An episode is ten games: moving
// first and second against each of five opponents. A step is the player's move
// and the opponent's reply.
package tictactoe

import (
	"context"
	"fmt"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// Name is the task's name.
const Name = "tictactoe"

const (
	boardSize = 9
	games     = 2 * len(opponents)
	lanes     = 8
)

// outcome is what a game's end adds to the fitness, and what it teaches.
type outcome struct{ reward, lesson float64 }

var win, draw, loss = outcome{5, 10}, outcome{2, 5}, outcome{0, -10}

// New returns the task. Its observation is the nine cells (own +1, the
// opponent's −1) and a constant 1, and its action is an empty cell.
func New() envs.Task { return task{} }

type task struct{}

func (task) Spec() envs.Spec {
	return envs.Spec{
		Name: Name, Version: 1, Observations: boardSize + 1, Rate: "loss_rate",
		Actions:  envs.ActionSpace{Choices: []envs.Choice{{Count: boardSize}}, Masked: true},
		MaxSteps: boardSize * len(opponents),
		Names: envs.Names{
			Observations: []string{"top_left", "top", "top_right", "left", "centre", "right", "bottom_left", "bottom", "bottom_right", "one"},
			Actions:      []string{"cell"},
		},
	}
}

func (t task) Open(context.Context) (envs.Simulator, error) {
	frame := envs.NewFrame(t.Spec(), lanes)
	frame.Sequential = true
	frame.Legal, frame.Boundary = make([]bool, boardSize*lanes), make([]bool, lanes)
	frame.Lesson, frame.Rate = make([]float64, lanes), make([]float64, lanes)
	return &Simulator{frame: frame}, nil
}

// Simulator is the task's [envs.Simulator].
type Simulator struct {
	frame   *envs.Frame
	matches [lanes]match
}

// match is one episode.
type match struct {
	random       rng.Stream
	board        board
	played, lost int
	moves        [games][boardSize]int
	lengths      [games]int
}

// Frame returns the simulator's frame.
func (s *Simulator) Frame() *envs.Frame { return s.frame }

// Close does nothing.
func (*Simulator) Close() error { return nil }

// Reset starts the first game.
func (s *Simulator) Reset(_ context.Context, lane int, episode envs.Episode) error {
	s.matches[lane] = match{random: rng.Key(episode.Seed).Stream()}
	s.show(lane)
	return nil
}

// Step plays a move in each active lane. It refuses a cell that is not empty.
func (s *Simulator) Step(context.Context) error {
	f := s.frame
	for lane, active := range f.Active {
		if !active {
			continue
		}
		m, cell := &s.matches[lane], int(f.Action[lane])
		if cell < 0 || m.board.open()&(1<<cell) == 0 {
			return fmt.Errorf("move %v is not an empty cell", f.Action[lane])
		}
		result := m.play(cell)
		f.Reward[lane], f.Lesson[lane], f.Boundary[lane] = result.reward, result.lesson, result != outcome{}
		s.show(lane)
	}
	return nil
}

// Games returns the games that a lane has finished since its last reset.
func (s *Simulator) Games(lane int) []envs.Game {
	m := &s.matches[lane]
	records := make([]envs.Game, m.played)
	for i := range records {
		records[i] = envs.Game{Opponent: opponents[i/2].name, First: i%2 == 0, Side: 3, Moves: slices.Clone(m.moves[i][:m.lengths[i]])}
		records[i].Outcome = verdict(records[i])
	}
	return records
}

func (s *Simulator) show(lane int) {
	f, m := s.frame, &s.matches[lane]
	for cell := range boardSize {
		own, other := int(m.board.own>>cell&1), int(m.board.other>>cell&1)
		f.Observation[cell*lanes+lane], f.Legal[cell*lanes+lane] = float64(own-other), own == other
	}
	f.Observation[boardSize*lanes+lane] = 1
	f.Rate[lane], f.Terminated[lane] = float64(m.lost)/float64(games), m.played == games
}

// play makes a move and the reply. If that ends the game, it starts the next.
func (m *match) play(cell int) (result outcome) {
	m.take(&m.board.own, cell)
	if !m.board.over() {
		m.reply()
	}
	switch {
	case m.board.own.hasLine():
		result = win
	case m.board.other.hasLine():
		result = loss
		m.lost++
	case m.board.open() == 0:
		result = draw
	default:
		return result
	}
	if m.played++; m.played < games {
		m.board = board{}
		if m.played%2 == 1 {
			m.reply()
		}
	}
	return result
}

func (m *match) reply() {
	m.take(&m.board.other, opponents[m.played/2].moves(m.board.turned()).pick(&m.random))
}

func (m *match) take(side *cells, cell int) {
	*side |= 1 << cell
	m.moves[m.played][m.lengths[m.played]] = cell
	m.lengths[m.played]++
}
