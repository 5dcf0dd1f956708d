package action

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
)

// UnitSpread is the spread at which σ is 1.
const UnitSpread = 0.4581453659370776

// Sample is a batch of actions that were drawn, with what their gradient needs.
type Sample struct {
	space  Space
	Action dense.Matrix
	// LogDensity is ln π of the continuous values together.
	LogDensity []float32
	noise      dense.Matrix
}

// NewSample returns the workspace for batches of a size.
func (a Space) NewSample(batch int) *Sample {
	return &Sample{a, dense.NewMatrix(a.Outputs(), batch), make([]float32, batch), dense.NewMatrix(a.Continuous, batch)}
}

// Draw sets the continuous values from a network's sums and spreads.
func (s *Sample) Draw(sums dense.Matrix, random *rng.Stream) {
	clear(s.LogDensity)
	for i := range s.space.Continuous {
		noise := s.noise.Row(i)
		for j := range noise {
			noise[j] = float32(random.Normal())
		}
		sample(len(noise), s.Action.Row(i), s.LogDensity, sums.Row(i), sums.Row(s.space.Outputs()+i), noise)
	}
}

// Back sets slope to the gradient of α·ln π − Q by those sums and spreads, given that of Q by the action.
func (s *Sample) Back(slope, sums, byAction dense.Matrix, α float32) {
	for i := range s.space.Continuous {
		spread := s.space.Outputs() + i
		sampleBack(sums.Columns, slope.Row(i), slope.Row(spread), byAction.Row(i), s.Action.Row(i), sums.Row(spread), s.noise.Row(i), α)
	}
}

// Entropy returns the batch's mean for one continuous value.
func (s *Sample) Entropy() (entropy float64) {
	for _, x := range s.LogDensity {
		entropy -= float64(x)
	}
	return entropy / float64(len(s.LogDensity)*s.space.Continuous)
}

// Temperature is α, the reward for entropy.
type Temperature struct{ Log float64 }

// Alpha returns α.
func (t Temperature) Alpha() float32 { return float32(exact.Exp(t.Log)) }

// Follow raises α while the entropy is below its target, and lowers it otherwise.
func (t *Temperature) Follow(entropy, target, rate float64) {
	lack := min(max(3*(target-entropy), -1), 1)
	t.Log = min(max(math.FMA(rate, lack, t.Log), -14), 0)
}

// Squash sets action to the tanh of some sums.
func Squash(action, sums dense.Matrix) { squash(len(sums.Data), action.Data, sums.Data) }

// Expected sets action to the mean of what sums would do with little noise: their
// tanh, and for a choice the softmax of the legal ones, from −1 to 1.
func (a Space) Expected(action, sums, legal dense.Matrix) {
	Squash(action, sums.Slice(0, a.Continuous))
	for _, choice := range a.Choices {
		options := action.Slice(choice.First, choice.End-choice.First)
		for i := range options.Data {
			options.Data[i] = -1e30
			if at := choice.First*sums.Stride + i; legal.Data[at] > 0 {
				options.Data[i] = sums.Data[at]
			}
		}
		options.Softmax()
		for i, p := range options.Data {
			options.Data[i] = p + p - 1
		}
	}
}

// Imitate sets slope to the gradient, by the sums, of the cross-entropy between a
// wanted action and the [Space.Expected] one.
func (a Space) Imitate(slope, sums, legal, wanted dense.Matrix) {
	a.Expected(slope, sums, legal)
	dense.Subtract(slope, slope, wanted)
}
