package control

import (
	"fmt"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
)

// DefaultMargin lets a real upset pass, and stops a dead sensor.
const DefaultMargin = 2

// Trained says which inputs a controller knows.
type Trained struct {
	envs.Ranges
	// Margin is how far outside its range an input may lie, in widths of that range.
	Margin float64 `json:"margin"`
}

// TrainedOn returns the ranges of a network that saw these in some episodes of its task. A few episodes
// may miss what training drew, so each range also covers an even spread with its scaling's mean and deviation.
// An input that was always 0, as the force of a contact that was never made is, keeps a range without a width.
func TrainedOn(seen envs.Ranges, scaling *genome.Scaling) *Trained {
	t := &Trained{envs.Ranges{Low: slices.Clone(seen.Low), High: slices.Clone(seen.High)}, DefaultMargin}
	if scaling == nil {
		return t
	}
	for i, mean := range scaling.Shift {
		occurred := t.Low[i] != 0 || t.High[i] != 0
		if reach := math.Sqrt(3) / math.Abs(scaling.Scale[i]); occurred && network.InRange(math.Abs(mean)+reach) {
			t.Low[i], t.High[i] = min(t.Low[i], mean-reach), max(t.High[i], mean+reach)
		}
	}
	return t
}

// Accepted returns the values that count as readings, or nil for a nil t.
// A range without a width says nothing of what is far, so there all do.
func (t *Trained) Accepted() *envs.Ranges {
	if t == nil {
		return nil
	}
	accepted := &envs.Ranges{}
	for i, low := range t.Low {
		lowest, highest := -network.Limit, network.Limit
		if width := t.High[i] - low; width > 0 {
			room := float64(t.Margin * width)
			lowest, highest = max(lowest, low-room), min(highest, t.High[i]+room)
		}
		accepted.Low, accepted.High = append(accepted.Low, lowest), append(accepted.High, highest)
	}
	return accepted
}

func (t *Trained) check(inputs int) error {
	switch {
	case t == nil:
		return nil
	case len(t.Low) != inputs || len(t.High) != inputs:
		return fmt.Errorf("the ranges have %d low and %d high values, for %d inputs", len(t.Low), len(t.High), inputs)
	case !(t.Margin >= 0 && t.Margin <= network.Limit):
		return fmt.Errorf("the margin of the ranges is %g, and must be from 0 to %g", t.Margin, network.Limit)
	}
	for i, low := range t.Low {
		if high := t.High[i]; low > high || !network.InRange(low) || !network.InRange(high) {
			return fmt.Errorf("the range of input %d is from %g to %g, and must rise within ±%g", i, low, high, network.Limit)
		}
	}
	return nil
}
