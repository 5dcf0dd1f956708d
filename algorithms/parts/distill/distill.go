// Package distill trains small networks, the students, to act as a larger one does, and makes genomes of them.
//
// On states that are jittered, so that a student also learns how the teacher corrects a stray,
//
//	s = stored state + 0.15·ε,   loss = cross-entropy(teacher's action at s, student's action at s)
//
// Meanwhile each student is pruned to its own number of links.
package distill

import (
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/prune"
	"github.com/evolane/evolane/exact/rng"
)

const jitter = 0.15

// Workspace is the scratch memory for students of one shape.
type Workspace struct {
	actions          action.Space
	batch            *experience.Batch
	teacher, student *dense.Pass
	wanted           dense.Matrix
}

// NewWorkspace takes the shapes of the teacher and its students.
func NewWorkspace(actions action.Space, teacher, student dense.Shape) *Workspace {
	return &Workspace{
		actions, experience.NewBatch(teacher.Sizes[0], actions.Outputs()),
		dense.NewPass(teacher, experience.BatchSize), dense.NewPass(student, experience.BatchSize),
		dense.NewMatrix(actions.Outputs(), experience.BatchSize),
	}
}

// Step moves each student that is not nil toward the teacher, on one batch.
func (w *Workspace) Step(sampler experience.Sampler, key rng.Key, rate float64, teacher dense.Vector, students ...*prune.Network) {
	b, random := w.batch, key.Stream()
	sampler.Steps(b, &random)
	for i := range b.Now.Rows {
		row := b.Now.Row(i)
		for j := range row {
			row[j] += float32(jitter * random.Normal())
		}
	}
	w.actions.Expected(w.wanted, w.teacher.Forward(teacher, b.Now), b.Legal)
	for _, student := range students {
		if student != nil {
			w.actions.Imitate(w.student.Slope(), w.student.Forward(student.Weights, b.Now), b.Legal, w.wanted)
			student.Step(w.student.Back(student.Weights).ByWeights(), rate)
		}
	}
}
