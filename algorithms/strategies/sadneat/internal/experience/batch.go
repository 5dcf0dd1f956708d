package experience

import (
	"math"

	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/dense"
)

// BatchSize is the number of transitions in a batch.
const BatchSize = 128

// evenly is the number of newest rows that are all as likely to be drawn.
const evenly = 15_000

// Batch has a column for each transition.
type Batch struct {
	// Now and Next are the inputs before the action and some steps later.
	Now, Action, Next dense.Matrix
	// Legal and NextLegal are 1 at the outputs that could be chosen then, and 0 at the others.
	Legal, NextLegal dense.Matrix
	// Reward sums those on the way, and Discount weighs the value of Next. It is 0 past a game's end.
	Reward, Discount []float32

	rows [BatchSize]int
}

// NewBatch returns the room for a batch.
func NewBatch(inputs, outputs int) *Batch {
	rows := func(n int) dense.Matrix { return dense.NewMatrix(n, BatchSize) }
	b := &Batch{
		Now: rows(inputs), Action: rows(outputs), Next: rows(inputs), Legal: rows(outputs), NextLegal: rows(outputs),
		Reward: make([]float32, BatchSize), Discount: make([]float32, BatchSize),
	}
	for i := range b.Legal.Data {
		b.Legal.Data[i], b.NextLegal.Data[i] = 1, 1
	}
	return b
}

// Source draws batches. It is safe for concurrent use, until its replay or view changes.
type Source struct {
	// Rows is the number that there are to draw from.
	Rows   int
	chunks [][]float32
	// These say where the parts of a row begin, and how long it is.
	action, legal, reward, mark, width int

	view         *View
	shift, scale []float32
	rewardScale  float64
}

// Source returns a source at the view's present scales. The replay must not be empty.
func (v *View) Source(r *Replay) *Source {
	l := r.Layout
	s := &Source{
		Rows: r.Rows - r.Dropped, action: l.Inputs(), legal: l.legal(), reward: l.reward(), mark: l.mark(), width: l.width(),
		view: v, rewardScale: 1 / max(v.Returns.deviation(), v.Peak/Reach, 1e-30),
	}
	for _, chunk := range r.Chunks {
		s.chunks = append(s.chunks, chunk.Values)
	}
	s.chunks = append(s.chunks, r.Tail)
	for i := range v.Inputs {
		shift, scale := v.Input(l, i)
		s.shift, s.scale = append(s.shift, float32(shift)), append(s.scale, float32(scale))
	}
	return s
}

func (s *Source) row(i int) []float32 { return s.chunks[i/chunkRows][i%chunkRows*s.width:][:s.width] }

// Draw fills a batch's Now, Action and Legal from the newest rows, which must include a step.
// Newer rows come more often: older ones have had their turn, and say less about where the actor now goes.
func (s *Source) Draw(b *Batch, newest int, random *rng.Stream) {
	for j := 0; j < BatchSize; {
		b.rows[j] = s.Rows - 1 - random.Intn(max(min(newest, evenly), random.Intn(newest)))
		if s.row(b.rows[j])[s.mark] == step {
			j++
		}
	}
	for j, i := range b.rows {
		row := s.row(i)
		s.scaleInputs(b.Now, j, row)
		setColumn(b.Action, j, row[s.action:s.legal])
		setColumn(b.Legal, j, row[s.legal:s.reward])
	}
}

// Follow fills the rest of a batch that was drawn.
func (s *Source) Follow(b *Batch) {
	for j, i := range b.rows {
		row, sum, discount := s.row(i), 0.0, 1.0
		for ahead := 1; ahead <= s.view.Lookahead && row[s.mark] == step; ahead++ {
			sum, discount = math.FMA(discount, float64(row[s.reward]), sum), discount*s.view.Discount
			row = s.row(i + ahead)
		}
		if row[s.mark] == ended {
			discount = 0
		}
		s.scaleInputs(b.Next, j, row)
		setColumn(b.NextLegal, j, row[s.legal:s.reward])
		b.Reward[j], b.Discount[j] = float32(sum*s.rewardScale), float32(discount)
	}
}

func (s *Source) scaleInputs(m dense.Matrix, column int, row []float32) {
	for i, scale := range s.scale {
		x := (row[i] - s.shift[i]) * scale
		if x > Clip {
			x = Clip
		} else if x < -Clip {
			x = -Clip
		}
		m.Data[i*m.Stride+column] = x
	}
}

func setColumn(m dense.Matrix, column int, values []float32) {
	for i, x := range values {
		m.Data[i*m.Stride+column] = x
	}
}
