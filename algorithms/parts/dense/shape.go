package dense

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/evolane/evolane/exact/rng"
)

// Vector is a list of numbers that is stored as its bytes.
type Vector []float32

// MarshalBinary implements [encoding.BinaryMarshaler].
func (v Vector) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []float32(v))
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (v *Vector) UnmarshalBinary(data []byte) error {
	if len(data)%4 != 0 {
		return errors.New("a list of float32 is damaged")
	}
	*v = make(Vector, len(data)/4)
	_, err := binary.Decode(data, binary.LittleEndian, []float32(*v))
	return err
}

// Finite says that no number is infinite or NaN.
func (v Vector) Finite() bool {
	return !slices.ContainsFunc(v, func(x float32) bool { return x-x != 0 })
}

// Approach moves v a share of the way to another vector. Both are laid out as a network's weights.
func (v Vector) Approach(other Vector, share float32) { blend(len(v), v, other[:len(v)], share) }

// Add adds another vector to v. Both are laid out as a network's weights.
func (v Vector) Add(other Vector) { add(len(v), v, other[:len(v)]) }

// Mask sets v to 0 wherever kept is 0. Both are laid out as a network's weights.
func (v Vector) Mask(kept Vector) { mask(len(v), v, kept[:len(v)]) }

// Shape describes a network: linear layers, with a rectifier after all but the last.
type Shape struct {
	// Sizes counts the inputs, the units of each hidden layer, and the outputs.
	Sizes []int
	// Norm divides a hidden layer's sums by their root mean square. Its size is then a multiple of 4.
	Norm bool
	// Smooth puts SiLU in place of the rectifier and any norm, for a network whose gradient is what counts.
	Smooth bool `cbor:",omitempty"`
}

// Layers returns the number of layers of weights.
func (s Shape) Layers() int { return len(s.Sizes) - 1 }

func (s Shape) offset(layer int) (n int) {
	for l := range layer {
		n += (s.Sizes[l] + 1) * padded(s.Sizes[l+1])
	}
	return n
}

// Zeros returns a vector with room for the weights.
func (s Shape) Zeros() Vector { return make(Vector, s.offset(s.Layers())) }

// Layer returns a view of one layer's weights: a row for each source, then one of biases.
func (s Shape) Layer(weights Vector, l int) Matrix {
	return Matrix{s.Sizes[l] + 1, s.Sizes[l+1], padded(s.Sizes[l+1]), weights[s.offset(l):s.offset(l+1)]}
}

// Random returns weights in which a unit's have a length near 1, or near last in the last layer.
func (s Shape) Random(key rng.Key, last float64) Vector {
	weights, random := s.Zeros(), key.Stream()
	for l := range s.Layers() {
		deviation := 1 / math.Sqrt(float64(s.Sizes[l]))
		if l == s.Layers()-1 {
			deviation *= last
		}
		for i := range s.Sizes[l] {
			row := s.Layer(weights, l).Row(i)
			for j := range row {
				row[j] = float32(deviation * random.Normal())
			}
		}
	}
	return weights
}

// Rescale gives each hidden layer's units weights of mean length 1. Under a norm that
// changes no output, and keeps growing weights from slowing the learning.
func (s Shape) Rescale(weights Vector) {
	for l := range s.Layers() - 1 {
		w := s.Layer(weights, l)
		squares := make([]float32, w.Stride)
		columnDots(w.Stride, squares, w.Data, w.Data, w.Rows, w.Stride)
		lengths := 0.0
		for _, square := range squares {
			lengths += math.Sqrt(float64(square))
		}
		scale(len(w.Data), w.Data, float32(float64(w.Columns)/lengths))
	}
}

// ChangeInput keeps what a network computes when input i, which was gain·x + offset, becomes x.
func (s Shape) ChangeInput(weights Vector, i int, gain, offset float32) {
	w := s.Layer(weights, 0)
	for j, weight := range w.Row(i) {
		w.Row(w.Rows - 1)[j] += float32(weight * offset)
		w.Row(i)[j] *= gain
	}
}

// ChangeOutput makes output j gain·y + offset, where it was y.
func (s Shape) ChangeOutput(weights Vector, j int, gain, offset float32) {
	w := s.Layer(weights, s.Layers()-1)
	for i := range w.Rows {
		w.Row(i)[j] = float32(w.Row(i)[j] * gain)
	}
	w.Row(w.Rows - 1)[j] += offset
}
