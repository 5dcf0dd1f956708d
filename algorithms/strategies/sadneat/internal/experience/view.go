package experience

import (
	"math"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/exact"
)

const (
	// Clip bounds a scaled input, and Reach a scaled return.
	Clip  = 10
	Reach = 5
)

// View is how one learner sees a replay: which inputs, how far ahead, and at what scales.
type View struct {
	// Discount weighs a reward against the one before, and Lookahead is the number of them in a transition.
	Discount  float64
	Lookahead int

	// Seen is the first row that the moments do not cover yet.
	Seen    int
	Inputs  []Moments
	Returns Moments
	// Peak is the largest size of a discounted return that the rows suggest.
	Peak float64
}

// Moments holds a running mean and a sum of squared deviations from it.
type Moments struct{ Count, Mean, Squares float64 }

func (m *Moments) add(x float64) {
	m.Count++
	before := x - m.Mean
	m.Mean += before / m.Count
	m.Squares = math.FMA(before, x-m.Mean, m.Squares)
}

func (m Moments) deviation() float64 { return math.Sqrt(m.Squares / max(m.Count, 1)) }

// Absorb brings the scales up to date.
func (v *View) Absorb(r *Replay) {
	l, discounted, steps := r.Layout, 0.0, 0.0
	for v.Seen = max(v.Seen, r.Dropped); v.Seen < r.Rows; v.Seen++ {
		row := r.row(v.Seen)
		for i := range v.Inputs {
			v.Inputs[i].add(float64(row[i]))
		}
		switch row[l.mark()] {
		case step:
			discounted, steps = math.FMA(v.Discount, discounted, float64(row[l.reward()])), steps+1
			v.Returns.add(discounted)
			v.Peak = max(v.Peak, math.Abs(discounted))
			continue
		case cutOff:
			// The critics look past a time limit, as if such rewards went on.
			v.Peak = max(v.Peak, math.Abs(discounted)/max(0.2, 1-exact.Exp(float64(steps*exact.Log(v.Discount)))))
		}
		discounted, steps = 0, 0
	}
}

// Input returns the shift and scale that turn a stored column into an input. Traces are not shifted.
func (v *View) Input(l Layout, column int) (shift, scale float64) {
	m := v.Inputs[column]
	if column < l.Observations {
		shift = m.Mean
	} else if l.Trace(column).OfAction {
		return 0, 1
	}
	return shift, 1 / max(m.deviation(), math.Abs(m.Mean-shift), 1e-4)
}

// Scaling returns what turns raw observations into inputs.
func (v *View) Scaling(r *Replay) *genome.Scaling {
	s := &genome.Scaling{Clip: Clip}
	for i, unit := range r.Unit {
		shift, scale := v.Input(r.Layout, i)
		if scale /= unit; unit == 0 {
			scale = 0 // It has never moved, so the weights from it have learned nothing.
		}
		s.Shift, s.Scale = append(s.Shift, math.FMA(shift, unit, r.Origin[i])), append(s.Scale, scale)
	}
	return s
}
