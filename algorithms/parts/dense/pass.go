package dense

// Pass is the workspace in which a batch goes through a network and back. It keeps
// nothing from one batch to the next.
type Pass struct {
	shape Shape
	// For each layer: its sources with a row of ones, its sums, and the gradient by those.
	sources, sums, slopes []Matrix
	// bySample holds the slopes transposed, and inverse the factors of a layer's norm.
	bySample          []Matrix
	inverse           [][]float32
	weights, gradient Vector
}

// NewPass returns the workspace for batches of a size, which is a multiple of 16.
func NewPass(s Shape, batch int) *Pass {
	p := Pass{shape: s, gradient: s.Zeros()}
	for _, size := range s.Sizes[1:] {
		p.slopes, p.bySample = append(p.slopes, NewMatrix(size, batch)), append(p.bySample, NewMatrix(batch, size))
	}
	return p.Sibling()
}

// Sibling returns a pass that shares the way back with this one. So a chain of them, which go back one at a time, stays in the cache.
func (p *Pass) Sibling() *Pass {
	p = new(*p)
	s, batch := p.shape, p.Slope().Columns
	p.sources, p.sums, p.inverse = nil, nil, nil
	for l := range s.Layers() {
		sources := NewMatrix(s.Sizes[l]+1, batch)
		for j := range batch {
			sources.Row(s.Sizes[l])[j] = 1
		}
		if l > 0 && !s.Norm && !s.Smooth {
			p.sums[l-1] = sources.Slice(0, s.Sizes[l])
		}
		p.sources, p.sums, p.inverse = append(p.sources, sources), append(p.sums, NewMatrix(s.Sizes[l+1], batch)), append(p.inverse, make([]float32, batch))
	}
	return p
}

// Inputs is where a caller may put the inputs itself, before Forward.
func (p *Pass) Inputs() Matrix { return p.sources[0].Slice(0, p.shape.Sizes[0]) }

// Forward returns the outputs for inputs that are given as blocks of rows. They last until the next call.
func (p *Pass) Forward(weights Vector, inputs ...Matrix) Matrix {
	row := 0
	for _, block := range inputs {
		copy(p.sources[0].Slice(row, block.Rows).Data, block.Data)
		row += block.Rows
	}
	for l, z := range p.sums {
		MultiplyTransposed(z, p.shape.Layer(weights, l), p.sources[l])
		switch {
		case l == len(p.sums)-1:
		case p.shape.Smooth:
			silu(len(z.Data), p.sources[l+1].Data, z.Data)
		case p.shape.Norm:
			normRectify(z.Columns, p.sources[l+1].Data, z.Data, p.inverse[l], 1/float32(z.Rows), z.Rows, z.Stride)
		default:
			rectify(len(z.Data), z.Data)
		}
	}
	return p.sums[len(p.sums)-1]
}

// Slope is where the caller puts the gradient of a loss by the outputs, after Forward.
func (p *Pass) Slope() Matrix { return p.slopes[len(p.slopes)-1] }

// Back carries Slope down to the first layer's sums, for [Pass.ByWeights] and [Pass.ByLastInputs].
func (p *Pass) Back(weights Vector) *Pass {
	p.weights = weights
	for l := len(p.slopes) - 1; l > 0; l-- {
		d, z := p.slopes[l-1], p.sums[l-1]
		Multiply(d, p.shape.Layer(weights, l).Slice(0, d.Rows), p.slopes[l])
		switch {
		case p.shape.Smooth:
			siluBack(len(d.Data), d.Data, z.Data)
		case p.shape.Norm:
			normRectifyBack(d.Columns, d.Data, p.sources[l].Data, z.Data, p.inverse[l-1], 1/float32(d.Rows), d.Rows, d.Stride)
		default:
			rectifyBack(len(d.Data), d.Data, z.Data)
		}
	}
	return p
}

// ByWeights returns the loss's gradient by the weights, summed over the batch. It lasts until the next call.
func (p *Pass) ByWeights() Vector {
	for l, d := range p.slopes {
		transpose(p.bySample[l], d)
		Multiply(p.shape.Layer(p.gradient, l), p.sources[l], p.bySample[l])
	}
	return p.gradient
}

// ByLastInputs sets gradient to that of the loss by the last few inputs, one for each of its rows.
func (p *Pass) ByLastInputs(gradient Matrix) {
	Multiply(gradient, p.shape.Layer(p.weights, 0).Slice(p.shape.Sizes[0]-gradient.Rows, gradient.Rows), p.slopes[0])
}
