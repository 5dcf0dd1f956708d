package sac

import (
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/exact/rng"
)

// workspace is the scratch memory of one core.
type workspace struct {
	*Learner
	actor   *dense.Pass
	critics [2]*dense.Pass
	batch   *experience.Batch

	sample                       *action.Sample
	other, byAction, byActionToo dense.Matrix
	// p is each critic's distribution and q its mean. Share is the first critic's part in a value.
	p     [2]dense.Matrix
	q     [2][]float32
	share [2][]float32
}

func newWorkspace(l *Learner) *workspace {
	outputs := l.Actions.Outputs()
	rows := func() dense.Matrix { return dense.NewMatrix(outputs, batch) }
	r := &workspace{
		Learner: l, actor: dense.NewPass(l.Actor.Shape, batch), batch: experience.NewBatch(l.Actor.Shape.Sizes[0], outputs),
		sample: l.Actions.NewSample(batch), other: rows(), byAction: rows(), byActionToo: rows(),
	}
	for i := range r.critics {
		r.critics[i], r.q[i], r.share[i] = dense.NewPass(l.Critics[0].Shape, batch), make([]float32, batch), make([]float32, batch)
	}
	return r
}

// act sets sample to the actor's: a draw of the continuous values, and the best legal
// option of each choice. It returns the actor's outputs.
func (r *workspace) act(inputs, legal dense.Matrix, random *rng.Stream) dense.Matrix {
	sums := r.actor.Forward(r.Actor.Weights, inputs)
	r.sample.Draw(sums, random)
	for _, choice := range r.Actions.Choices {
		for j := range batch {
			take(r.sample.Action, choice, j, best(sums, legal, choice, j))
		}
	}
	return sums
}

// evaluate sets p and q to what two critics expect of an action, and share to 1 for the lower one.
func (r *workspace) evaluate(weights [2]dense.Vector, inputs, action dense.Matrix) {
	for i, critic := range r.critics {
		r.p[i] = critic.Forward(weights[i], inputs, action)
		r.p[i].Softmax()
		expect(batch, r.q[i], r.p[i].Data, r.p[i].Stride)
	}
}

// weigh sets each critic's share in a value: lower for the one that expects less, and the rest for the other.
func (r *workspace) weigh(lower float32) {
	for j := range batch {
		share := lower
		if r.q[1][j] < r.q[0][j] {
			share = 1 - lower
		}
		r.share[0][j], r.share[1][j] = share, 1-share
	}
}
