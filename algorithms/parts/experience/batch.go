package experience

import (
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/exact/rng"
)

// BatchSize is the number of transitions in a batch.
const BatchSize = 128

// Batch has a column for each transition.
type Batch struct {
	// Now and Next are the inputs before the action and some steps later.
	Now, Action, Next dense.Matrix
	// Legal and NextLegal are 1 at the outputs that could be chosen then, and 0 at the others.
	Legal, NextLegal dense.Matrix
	// Reward sums those on the way, and Discount weighs the value of Next. It is 0 past a game's end.
	Reward, Discount []float32
}

// NewBatch returns the workspace for a batch.
func NewBatch(inputs, outputs int) *Batch {
	rows := func(n int) dense.Matrix { return dense.NewMatrix(n, BatchSize) }
	b := &Batch{
		Now: rows(inputs), Action: rows(outputs), Next: rows(inputs), Legal: rows(outputs), NextLegal: rows(outputs),
		Reward: make([]float32, BatchSize), Discount: make([]float32, BatchSize),
	}
	for i := range b.Legal.Data {
		b.Legal.Data[i], b.NextLegal.Data[i] = 1, 1
	}
	return b
}

// Sampler is where a learner's transitions come from. It is safe for concurrent use.
type Sampler interface {
	// Steps fills a batch's Now, Action and Legal.
	Steps(b *Batch, random *rng.Stream)
	// Transitions fills all of a batch.
	Transitions(b *Batch, random *rng.Stream)
}
