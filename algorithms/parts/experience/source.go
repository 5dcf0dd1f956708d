package experience

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/exact/rng"
)

// evenly is the number of newest rows that are all as likely to be drawn.
const evenly = 15_000

// Source is the [Sampler] of a buffer, until that or its view changes.
type Source struct {
	// Rows is the number that there are, and newest the number of them that are drawn from.
	Rows, newest int
	chunks       [][]float32
	// These say where the parts of a row begin, and how long it is.
	action, legal, reward, mark, width int

	view         *View
	shift, scale []float32
	rewardScale  float64
}

// Source returns a source at the view's present scales. The buffer must not be empty.
func (v *View) Source(r *Buffer) *Source {
	l := r.Layout
	s := &Source{
		Rows: r.Rows - r.Dropped, newest: r.Rows - r.Dropped, action: l.Inputs(), legal: l.legal(), reward: l.reward(), mark: l.mark(), width: l.width(),
		view: v, rewardScale: 1 / max(v.Returns.Deviation(), v.Peak/Reach, 1e-30),
	}
	for _, chunk := range r.Chunks {
		s.chunks = append(s.chunks, chunk.Values)
	}
	s.chunks = append(s.chunks, r.Tail)
	for i := range v.Inputs {
		shift, scale := v.Memory.Input(v.Inputs, i)
		s.shift, s.scale = append(s.shift, float32(shift)), append(s.scale, float32(scale))
	}
	return s
}

func (s *Source) row(i int) []float32 { return s.chunks[i/chunkRows][i%chunkRows*s.width:][:s.width] }

// Newest returns a source of at most so many of the newest rows, which must include a step.
func (s Source) Newest(rows int) *Source {
	s.newest = min(rows, s.Rows)
	return &s
}

// Steps implements [Sampler].
func (s *Source) Steps(b *Batch, random *rng.Stream) { s.draw(b, random) }

// Newer rows come more often: older ones have had their turn, and say less about where the actor now goes.
func (s *Source) draw(b *Batch, random *rng.Stream) (rows [BatchSize]int) {
	for j := 0; j < BatchSize; {
		rows[j] = s.Rows - 1 - random.Intn(max(min(s.newest, evenly), random.Intn(s.newest)))
		if s.row(rows[j])[s.mark] == step {
			j++
		}
	}
	for j, i := range rows {
		row := s.row(i)
		s.scaleInputs(b.Now, j, row)
		b.Action.SetColumn(j, row[s.action:s.legal])
		b.Legal.SetColumn(j, row[s.legal:s.reward])
	}
	return rows
}

// Transitions implements [Sampler].
func (s *Source) Transitions(b *Batch, random *rng.Stream) {
	for j, i := range s.draw(b, random) {
		row, sum, discount := s.row(i), 0.0, 1.0
		for ahead := 1; ahead <= s.view.Lookahead && row[s.mark] == step; ahead++ {
			next := s.row(i + ahead)
			sum, discount, row = math.FMA(discount, s.view.Rewards.of(row[s.reward], next[s.mark]), sum), discount*s.view.Discount, next
		}
		switch sum *= s.rewardScale; row[s.mark] {
		case ended:
			discount = 0
		case failed:
			sum, discount = -Reach, 0
		}
		s.scaleInputs(b.Next, j, row)
		b.NextLegal.SetColumn(j, row[s.legal:s.reward])
		b.Reward[j], b.Discount[j] = float32(sum), float32(discount)
	}
}

func (s *Source) scaleInputs(m dense.Matrix, column int, row []float32) {
	for i, scale := range s.scale {
		x := (row[i] - s.shift[i]) * scale
		if x > scaling.Clip {
			x = scaling.Clip
		} else if x < -scaling.Clip {
			x = -scaling.Clip
		}
		m.Data[i*m.Stride+column] = x
	}
}
