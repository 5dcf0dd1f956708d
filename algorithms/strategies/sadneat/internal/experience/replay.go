// Package experience keeps a trial's transitions, and draws scaled batches from them.
package experience

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/internal/numeric/dense"
)

// Layout says what a row holds: the observation, what is remembered of earlier steps,
// the action, which choices were legal, the reward, and a mark.
type Layout struct {
	Observations int
	Actions      Actions
	// Memory adds the columns that [Retentions] describes.
	Memory bool
}

// Inputs returns the number of columns that a network may read.
func (l Layout) Inputs() int {
	if !l.Memory {
		return l.Observations
	}
	return l.Observations + len(Retentions)*(l.Observations+l.Actions.Continuous)
}

func (l Layout) legal() int { return l.Inputs() + l.Actions.Outputs() }

func (l Layout) reward() int {
	if l.Actions.Masked {
		return l.legal() + l.Actions.Outputs()
	}
	return l.legal()
}

func (l Layout) mark() int  { return l.reward() + 1 }
func (l Layout) width() int { return l.mark() + 1 }

// The marks. A game's rows are its steps, and then one for its last state.
const (
	step = iota
	cutOff
	ended
)

const (
	chunkRows = 2048
	// A replay keeps the newest rows, up to both of these limits.
	mostRows, mostNumbers = 1 << 20, 48 << 20
	// largest bounds a stored number, so that no sum of them overflows a float32.
	largest = 1e30
	// A smaller change than this counts as none, since a network could not hold the scale for it.
	smallestUnit = 1e-90
)

// Replay holds transitions as float32, in units that its first episodes fix. So a
// small change of a large observation keeps its digits, and any scale fits.
type Replay struct {
	Layout Layout
	// An observation x is stored as (x − Origin)/Unit, and a reward r as r/RewardUnit.
	Origin, Unit []float64
	RewardUnit   float64
	// Ends says that the task's own rule has ended a game.
	Ends bool

	// Rows counts all rows so far, of which the first Dropped are gone.
	Rows, Dropped int
	Chunks        []*strategy.Chunk[float32]
	Tail          dense.Vector
}

func (r *Replay) row(i int) []float32 {
	i -= r.Dropped
	values, width := r.Tail, r.Layout.width()
	if i/chunkRows < len(r.Chunks) {
		values = r.Chunks[i/chunkRows].Values
	}
	return values[i%chunkRows*width:][:width]
}

func (r *Replay) append(row []float32) {
	r.Tail = append(r.Tail, row...)
	if r.Rows++; r.Rows%chunkRows != 0 {
		return
	}
	r.Chunks, r.Tail = append(r.Chunks, &strategy.Chunk[float32]{Values: slices.Clone(r.Tail)}), r.Tail[:0]
	if kept := r.Rows - r.Dropped; len(r.Chunks) > 1 && (kept > mostRows || kept*len(row) > mostNumbers) {
		r.Chunks, r.Dropped = slices.Delete(r.Chunks, 0, 1), r.Dropped+chunkRows
	}
}

// Fits says whether an episode has steps, and the sizes of the layout.
func (l Layout) Fits(t *evolve.Transitions) bool {
	if t == nil || t.Steps() == 0 {
		return false
	}
	steps, outputs := t.Steps(), l.Actions.Outputs()
	return len(t.Observations) == (steps+1)*l.Observations && len(t.Outputs) == steps*outputs &&
		(len(t.Legal) == 0 || len(t.Legal) == (steps+1)*outputs)
}

// Add appends episodes, each of which [Layout.Fits].
func (r *Replay) Add(episodes []*evolve.Transitions) {
	for _, t := range episodes {
		r.fixUnits(t)
		from := 0
		for i := range t.Steps() {
			switch last := i == t.Steps()-1; {
			case slices.Contains(t.Boundaries, i) || last && t.Terminated:
				r.addGame(t, from, i+1, ended)
				from, r.Ends = i+1, true
			case last:
				r.addGame(t, from, i+1, cutOff)
			}
		}
	}
}

// fixUnits takes each unit from the first episode in which its number moves. Until then all that is stored of it is 0.
func (r *Replay) fixUnits(t *evolve.Transitions) {
	n := r.Layout.Observations
	if r.Rows == 0 {
		r.Origin, r.Unit = slices.Clone(t.Observations[:n]), make([]float64, n)
	}
	for i, origin := range r.Origin {
		r.Unit[i] = unitOf(r.Unit[i], origin, t.Observations[i:], n)
	}
	r.RewardUnit = unitOf(r.RewardUnit, 0, t.Rewards, 1)
}

// unitOf returns a unit that is fixed already, or else the largest distance from an origin of every nth value.
func unitOf(unit, origin float64, values []float64, n int) float64 {
	if unit > 0 {
		return unit
	}
	for i := 0; i < len(values); i += n {
		if distance := math.Abs(values[i] - origin); distance > smallestUnit {
			unit = max(unit, distance)
		}
	}
	return unit
}

func stored(x, unit float64) float32 {
	if unit == 0 {
		return 0
	}
	return float32(min(max(x/unit, -largest), largest))
}

// addGame appends the steps from one to another, and the state after them.
func (r *Replay) addGame(t *evolve.Transitions, from, to int, end float32) {
	l, outputs := r.Layout, r.Layout.Actions.Outputs()
	for i := from; i <= to; i++ {
		row := make([]float32, l.width())
		for j, x := range t.Observations[i*l.Observations:][:l.Observations] {
			row[j] = stored(x-r.Origin[j], r.Unit[j])
		}
		if l.Memory && i > from {
			l.remember(row, r.row(r.Rows-1))
		}
		legal := row[l.legal():l.reward()]
		for j := range legal {
			if len(t.Legal) == 0 || t.Legal[i*outputs+j] {
				legal[j] = 1
			}
		}
		if i < to {
			l.Actions.encode(row[l.Inputs():l.legal()], t.Outputs[i*outputs:], legal)
			row[l.reward()] = stored(t.Rewards[i], r.RewardUnit)
		} else {
			row[l.mark()] = end
		}
		r.append(row)
	}
}
