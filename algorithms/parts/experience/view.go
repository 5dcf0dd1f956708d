package experience

import (
	"math"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/memory"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/exact"
)

// Reach bounds a scaled return.
const Reach = 5

// View is how one learner sees a buffer: which inputs, how far ahead, and at what scales.
type View struct {
	// Discount weighs a reward against the one before, and Lookahead is the number of them in a transition.
	Discount  float64
	Lookahead int

	// Memory is the buffer's, or nil for a learner that does not read it.
	Memory memory.Memory

	Rewards Rewards
	// Seen is the first row that the moments do not cover yet.
	Seen    int
	Inputs  []scaling.Moments
	Returns scaling.Moments
	// Peak is the largest size of a discounted return that the rows suggest.
	Peak float64
}

// NewView returns a view of a buffer's observations, with or without its memory.
func NewView(l Layout, remembers bool, discount float64, lookahead int) View {
	v := View{Discount: discount, Lookahead: lookahead}
	if remembers {
		v.Memory = l.Memory
	}
	v.Inputs = make([]scaling.Moments, l.Observations+len(v.Memory))
	return v
}

// Absorb brings the scales up to date.
func (v *View) Absorb(r *Buffer) {
	l, discounted, steps := r.Layout, 0.0, 0.0
	if v.Seen < usualRows || r.Length < 0 && v.Rewards.Offset == 0 && r.RewardUnit.Origin != 0 {
		was := v.Rewards
		if v.Rewards = r.Rewards(); v.Rewards.Offset != was.Offset {
			v.Returns, v.Peak, v.Seen = scaling.Moments{}, 0, 0
		}
	}
	for v.Seen = max(v.Seen, r.Dropped); v.Seen < r.Rows; v.Seen++ {
		row := r.row(v.Seen)
		for i := range v.Inputs {
			v.Inputs[i].Add(float64(row[i]))
		}
		switch row[l.mark()] {
		case step:
			discounted, steps = math.FMA(v.Discount, discounted, v.Rewards.of(row[l.reward()], r.row(v.Seen + 1)[l.mark()])), steps+1
			v.Returns.Add(discounted)
			v.Peak = max(v.Peak, math.Abs(discounted))
			continue
		case cutOff:
			// The critics look past a time limit, as if such rewards went on.
			v.Peak = max(v.Peak, math.Abs(discounted)/max(0.2, 1-exact.Exp(float64(steps*exact.Log(v.Discount)))))
		}
		discounted, steps = 0, 0
	}
}

// Scaling returns what turns raw observations into inputs.
func (v *View) Scaling(r *Buffer) *genome.Scaling { return scaling.Of(r.Units, v.Inputs) }
