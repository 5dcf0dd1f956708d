package scaling

import (
	"math"
	"math/bits"

	"github.com/evolane/evolane/algorithms/genome"
)

const (
	// largest bounds a stored number, so that no sum of them overflows a float32.
	largest = 1e30
	// A smaller change than this counts as none, since a network could not hold the scale for it.
	smallestUnit = 1e-90
)

// Unit stores a value x as (x − Origin)/Size. While the size is 0, so is all that is stored.
type Unit struct{ Origin, Size float64 }

// Fix takes the size, unless it has one, from the largest distance of every nth value.
func (u *Unit) Fix(values []float64, n int) {
	if u.Size > 0 {
		return
	}
	for i := 0; i < len(values); i += n {
		if distance := math.Abs(values[i] - u.Origin); distance > smallestUnit {
			u.Size = max(u.Size, distance)
		}
	}
}

// OnlyRounding says that every nth value is the origin but for rounding errors. Those are
// tiny beside the origin or beside 1, and unlike a tiny measurement they have few digits.
func (u Unit) OnlyRounding(values []float64, n int) bool {
	for i := 0; i < len(values); i += n {
		x := values[i]
		distance, slack := math.Abs(x-u.Origin), 0x1p-44*max(math.Abs(u.Origin), 1)
		if float64(float32(x)) == x && x != math.Trunc(x) {
			slack = max(slack, 0x1p-21*math.Abs(u.Origin))
		}
		if distance > slack || bits.TrailingZeros64(math.Float64bits(distance)) < 40 {
			return false
		}
	}
	return true
}

// Store returns a value in the unit.
func (u Unit) Store(x float64) float32 {
	if u.Size == 0 {
		return 0
	}
	return float32(min(max((x-u.Origin)/u.Size, -largest), largest))
}

// Of returns what turns raw observations into inputs, given their units and their moments in those.
func Of(units []Unit, moments []Moments) *genome.Scaling {
	s := &genome.Scaling{Clip: Clip}
	for i, unit := range units {
		shift, scale := moments[i].Mean, 0.0 // If it has never moved, the weights from it have learned nothing.
		if unit.Size > 0 {
			scale = moments[i].Scale(shift) / unit.Size
		}
		s.Shift, s.Scale = append(s.Shift, math.FMA(shift, unit.Size, unit.Origin)), append(s.Scale, scale)
	}
	return s
}
