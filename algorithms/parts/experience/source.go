package experience

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/margin"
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
	// Margins holds the width of each limit's, if the buffer has limits.
	Margins []float64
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
		cost, passed := 0.0, false
		for ahead := 1; ahead <= s.view.Lookahead && row[s.mark] == step; ahead++ {
			next := s.row(i + ahead)
			if s.Margins != nil {
				near, enters := s.nearLimits(i + ahead - 1)
				cost, passed = math.FMA(discount, near, cost), passed || enters
			}
			sum, discount, row = math.FMA(discount, s.view.Rewards.of(row[s.reward], next[s.mark]), sum), discount*s.view.Discount, next
		}
		switch sum = float64(sum*s.rewardScale) - cost; {
		case row[s.mark] == failed || passed:
			sum, discount = -Reach, 0
		case row[s.mark] == ended:
			discount = 0
		}
		s.scaleInputs(b.Next, j, row)
		b.NextLegal.SetColumn(j, row[s.legal:s.reward])
		b.Reward[j], b.Discount[j] = float32(sum), float32(discount)
	}
}

// nearLimits returns the scaled cost of a step, at which staying at a limit is the worst return. It also
// says whether the step passed a limit that the one before had kept. Where a game starts beyond one, only the cost can lead back.
func (s *Source) nearLimits(i int) (cost float64, enters bool) {
	for k, width := range s.Margins {
		excess := s.row(i)[s.reward+1+k]
		near, _ := margin.Cost(excess, float32(width))
		cost += math.Sqrt(float64(min(near, 16)))
		enters = enters || excess > 0 && i > 0 && s.row(i - 1)[s.mark] == step && s.row(i - 1)[s.reward+1+k] <= 0
	}
	return float64(cost * 2 * Reach * (1 - s.view.Discount)), enters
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
