package dense

import "github.com/evolane/evolane/internal/numeric/lanes"

// transposeStrips does the first rows of a transposition, eight at a time. Kernels cannot, as it moves numbers between lanes.
func transposeStrips(to, from Matrix) (rows int) {
	if lanes.Active() == lanes.Portable || from.Columns == 0 || from.Columns%8 != 0 {
		return 0
	}
	for ; rows+8 <= from.Rows; rows += 8 {
		transposeStrip(to.Data[rows:(from.Columns-1)*to.Stride+rows+8], from.Slice(rows, 8).Data, to.Stride, from.Stride, from.Columns)
	}
	return rows
}

//go:noescape
func transposeStrip(to, from []float32, toStride, fromStride, columns int)
