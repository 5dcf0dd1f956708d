package dense

// Transposed returns a new matrix.
func (m Matrix) Transposed() Matrix {
	transposed := NewMatrix(m.Columns, m.Rows)
	transpose(transposed, m)
	return transposed
}

// transpose sets to = fromᵀ.
func transpose(to, from Matrix) {
	i := transposeStrips(to, from)
	for ; i+4 <= from.Rows; i += 4 {
		r0 := from.Row(i)
		r1, r2, r3 := from.Row(i + 1)[:len(r0)], from.Row(i + 2)[:len(r0)], from.Row(i + 3)[:len(r0)]
		for j, at := 0, i; j < len(r0); j, at = j+1, at+to.Stride {
			four := to.Data[at : at+4 : at+4]
			four[0], four[1], four[2], four[3] = r0[j], r1[j], r2[j], r3[j]
		}
	}
	for ; i < from.Rows; i++ {
		for j, x := range from.Row(i) {
			to.Data[j*to.Stride+i] = x
		}
	}
}
