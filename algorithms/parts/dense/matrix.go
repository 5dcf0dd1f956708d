// Package dense trains small fully connected networks in float32. Every sum has a
// fixed order, so the bits are the same on every CPU.
//
// A layer, and a step of Adam (Kingma and Ba, 2015) with the gradient g, are
//
//	z = Wᵀx + b,   z ← z/rms(z) under [Shape.Norm],   h = max(0, z),   or z·sigmoid(z) under [Shape.Smooth]
//	m ← 0.9·m + 0.1·g,   v ← 0.999·v + 0.001·g²,   w ← w − rate·m̂/(√v̂ + 10⁻⁸)
//
// where m̂ and v̂ are m and v without the bias of their start at 0.
//
// A batch is a matrix with a column for each sample. A sample is thus a lane of the
// kernels, and nothing is summed across lanes.
package dense

import "github.com/evolane/evolane/internal/numeric/lanes"

//go:generate go run ./gen

// Matrix is stored by rows, each padded to whole vectors.
type Matrix struct {
	Rows, Columns, Stride int
	Data                  []float32
}

// padded rounds up to whole vectors.
func padded(columns int) int { return (columns + lanes.Width32 - 1) / lanes.Width32 * lanes.Width32 }

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix {
	// An odd number of vectors in a row spreads a column over all sets of the cache.
	stride := padded(columns) | lanes.Width32
	return Matrix{rows, columns, stride, make([]float32, rows*stride)}
}

// Row returns row i, without its padding.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Columns] }

// Slice returns a view of some rows.
func (m Matrix) Slice(from, rows int) Matrix {
	return Matrix{rows, m.Columns, m.Stride, m.Data[from*m.Stride:][:rows*m.Stride]}
}

// Softmax turns each column into probabilities. None is small enough to make subnormal products.
func (m Matrix) Softmax() { softmax(m.Columns, m.Data, m.Rows, m.Stride) }

// SetColumn sets column j, or its first rows.
func (m Matrix) SetColumn(j int, values []float32) {
	for i, x := range values {
		m.Data[i*m.Stride+j] = x
	}
}

// SetColumns copies another matrix, or its first rows, into the columns from j on. They must fill whole vectors.
func (m Matrix) SetColumns(j int, other Matrix) {
	copyColumns(other.Columns, m.Data[j:(m.Rows-1)*m.Stride+j+other.Columns], other.Slice(0, m.Rows).Data, m.Rows, m.Stride, other.Stride)
}

// Add adds another matrix to m, or to its first rows.
func (m Matrix) Add(other Matrix) { add(len(other.Data), m.Data, other.Data) }

// Clip keeps each number between two bounds. NaN becomes the lower.
func (m Matrix) Clip(low, high float32) { clip(len(m.Data), m.Data, low, high) }

// ScaleColumns multiplies each column by its factor. The columns must fill whole vectors.
func (m Matrix) ScaleColumns(factors []float32) {
	scaleColumns(m.Columns, m.Data, factors[:m.Columns], m.Rows, m.Stride)
}

// ColumnDots sets dots to the product of each column of a with that of b. The columns must fill whole vectors.
func ColumnDots(dots []float32, a, b Matrix) {
	columnDots(a.Columns, dots[:a.Columns], a.Data, b.Data[:len(a.Data)], a.Rows, a.Stride)
}

// Subtract sets c to a − b.
func Subtract(c, a, b Matrix) { subtract(len(b.Data), c.Data, a.Data, b.Data) }

// Multiply sets c to a·b.
func Multiply(c, a, b Matrix) { multiply(c, a.Data, a.Rows, a.Columns, a.Stride, 1, b) }

// MultiplyTransposed sets c to aᵀ·b.
func MultiplyTransposed(c, a, b Matrix) { multiply(c, a.Data, a.Columns, a.Rows, 1, a.Stride, b) }

type tile func(width int, c, a, b []float32, height, depth, cStride, aStride, aStep, bStride int)

// The tiles of four rows and of one, by their number of vectors. All give the same bits.
var (
	tallTiles = [...]tile{1: tile4x1, tile4x2, tile4x3, tile4x4}
	flatTiles = [...]tile{1: tile1x1, tile1x2, tile1x3, tile1x4}
)

// multiply takes element (i, p) of the left factor from a[i·stride + p·step].
func multiply(c Matrix, a []float32, height, depth, stride, step int, b Matrix) {
	if height != c.Rows || depth != b.Rows || b.Columns != c.Columns {
		panic("dense: the sizes of a product do not fit")
	}
	widest := 4
	if lanes.Active() == lanes.AVX2 {
		widest = 3 // it has half the registers
	}
	tall := height &^ 3
	for column := 0; column < c.Columns; column += widest * lanes.Width32 {
		vectors := min(widest, padded(c.Columns-column)/lanes.Width32)
		to, from := c.Data[column:], b.Data[column:]
		tallTiles[vectors](lanes.Width32, to, a, from, tall, depth, c.Stride, stride, step, b.Stride)
		if tall < height {
			flatTiles[vectors](lanes.Width32, to[tall*c.Stride:], a[tall*stride:], from, height-tall, depth, c.Stride, stride, step, b.Stride)
		}
	}
}
