// Package experience keeps a trial's transitions in a [Buffer], and draws scaled batches from them.
//
// A batch's transition looks n steps ahead, or as far as its game goes:
//
//	reward = (r₀ + γ·r₁ + … + γⁿ⁻¹·rₙ₋₁)/scale,   discount = γⁿ, or 0 if the game has ended
//
// The scale keeps discounted returns within ±[Reach]. A transition into a failure has the reward −Reach,
// and so has one that passes a limit. Steps within a limit's margin have a cost.
package experience

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Layout says what a row holds: the observation, what is remembered of earlier steps,
// the action, which choices were legal, the reward, the excess of each limit, and a mark.
type Layout struct {
	Observations int
	Actions      action.Space
	// Robust guards learning against inputs that move only by rounding, an offset in the rewards and rare huge penalties.
	Robust bool
	Memory memory.Memory
	Limits int `cbor:",omitempty"`
}

// Inputs returns the number of columns that a network may read.
func (l Layout) Inputs() int { return l.Observations + len(l.Memory) }

func (l Layout) legal() int { return l.Inputs() + l.Actions.Outputs() }

func (l Layout) reward() int {
	if l.Actions.Masked {
		return l.legal() + l.Actions.Outputs()
	}
	return l.legal()
}

func (l Layout) mark() int  { return l.reward() + 1 + l.Limits }
func (l Layout) width() int { return l.mark() + 1 }

// The marks. A game's rows are its steps, and then one for its last state.
const (
	step = iota
	cutOff
	ended
	failed
)

const (
	chunkRows = 2048
	// A buffer keeps the newest rows, up to both of these limits.
	mostRows, mostNumbers = 1 << 20, 48 << 20
	// mostExcess leaves room for sums in float32.
	mostExcess = 1e30
)

// Buffer holds transitions as float32, in units that its first episodes fix.
type Buffer struct {
	Layout     Layout
	Units      []scaling.Unit
	RewardUnit scaling.Unit
	// Length is that of every game so far that did not fail, or −1 if they differ.
	Length int
	// Ends says that the task's own rule has ended a game.
	Ends bool

	// Rows counts all rows so far, of which the first Dropped are gone.
	Rows, Dropped int
	// Keep, unless it is 0, is the most rows that it keeps, in place of the usual limit.
	Keep   int `cbor:",omitempty"`
	Chunks []*strategy.Chunk[float32]
	Tail   dense.Vector
}

func (r *Buffer) row(i int) []float32 {
	i -= r.Dropped
	values, width := r.Tail, r.Layout.width()
	if i/chunkRows < len(r.Chunks) {
		values = r.Chunks[i/chunkRows].Values
	}
	return values[i%chunkRows*width:][:width]
}

func (r *Buffer) append(row []float32) {
	r.Tail = append(r.Tail, row...)
	if r.Rows++; r.Rows%chunkRows != 0 {
		return
	}
	r.Chunks, r.Tail = append(r.Chunks, &strategy.Chunk[float32]{Values: slices.Clone(r.Tail)}), r.Tail[:0]
	if kept := r.Rows - r.Dropped; len(r.Chunks) > 1 && (kept > cmp.Or(r.Keep, mostRows) || kept*len(row) > mostNumbers) {
		r.Chunks, r.Dropped = slices.Delete(r.Chunks, 0, 1), r.Dropped+chunkRows
	}
}

// Fits says whether an episode has steps, and the sizes of the layout.
func (l Layout) Fits(t *evolve.Transitions) bool {
	if t == nil || t.Steps() == 0 {
		return false
	}
	steps, outputs := t.Steps(), l.Actions.Outputs()
	return len(t.Observations) == (steps+1)*l.Observations && len(t.Outputs) == steps*outputs && len(t.Excess) == steps*l.Limits &&
		(len(t.Legal) == 0 || len(t.Legal) == (steps+1)*outputs)
}

// Add appends episodes, each of which [Layout.Fits].
func (r *Buffer) Add(episodes []*evolve.Transitions) {
	for _, t := range episodes {
		r.fixUnits(t)
		from := 0
		for i := range t.Steps() {
			switch last := i == t.Steps()-1; {
			case last && t.Failed:
				r.addGame(t, from, i+1, failed)
			case slices.Contains(t.Boundaries, i) || last && t.Terminated:
				r.addGame(t, from, i+1, ended)
				from, r.Ends = i+1, true
			case last:
				r.addGame(t, from, i+1, cutOff)
			}
		}
	}
}

// fixUnits takes each unit from the first episode in which its number moves.
func (r *Buffer) fixUnits(t *evolve.Transitions) {
	n := r.Layout.Observations
	for i := range n {
		if r.Rows == 0 {
			r.Units = append(r.Units, scaling.Unit{Origin: t.Observations[i]})
		}
		if unit := &r.Units[i]; !r.Layout.Robust || !unit.OnlyRounding(t.Observations[i:], n) {
			unit.Fix(t.Observations[i:], n)
		}
	}
	r.fixRewardUnit(t)
}

// addGame appends the steps from one to another, and the state after them.
func (r *Buffer) addGame(t *evolve.Transitions, from, to int, end float32) {
	l, outputs := r.Layout, r.Layout.Actions.Outputs()
	if length := to - from; end != failed && r.Length == 0 {
		r.Length = length
	} else if end != failed && r.Length != length {
		r.Length = -1
	}
	for i := from; i <= to; i++ {
		row := make([]float32, l.width())
		for j, x := range t.Observations[i*l.Observations:][:l.Observations] {
			row[j] = r.Units[j].Store(x)
		}
		if i > from {
			before := r.row(r.Rows - 1)
			l.Memory.Advance(row[:l.Inputs()], before, before[l.Inputs():])
		}
		legal := row[l.legal():l.reward()]
		for j := range legal {
			if len(t.Legal) == 0 || t.Legal[i*outputs+j] {
				legal[j] = 1
			}
		}
		if i < to {
			l.Actions.Encode(row[l.Inputs():l.legal()], t.Outputs[i*outputs:], legal)
			if end != failed || i+1 < to {
				row[l.reward()] = r.RewardUnit.Store(t.Rewards[i])
			}
			for k, excess := range t.Excess[i*l.Limits:][:l.Limits] {
				row[l.reward()+1+k] = float32(min(max(excess, -mostExcess), mostExcess))
			}
		} else {
			row[l.mark()] = end
		}
		r.append(row)
	}
}
