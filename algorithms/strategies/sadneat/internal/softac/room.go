package softac

import (
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/dense"
)

// room is the scratch memory of one core.
type room struct {
	*Learner
	actor   *dense.Pass
	critics [2]*dense.Pass
	batch   *experience.Batch

	noise, action, other, byAction, byActionToo dense.Matrix
	logDensity                                  []float32
	// p is each critic's distribution and q its mean. Share is the first critic's part in a value.
	p     [2]dense.Matrix
	q     [2][]float32
	share [2][]float32
}

func newRoom(l *Learner) *room {
	outputs := l.Actions.Outputs()
	rows := func() dense.Matrix { return dense.NewMatrix(outputs, batch) }
	r := &room{
		Learner: l, actor: dense.NewPass(l.Actor.Shape, batch), batch: experience.NewBatch(l.Actor.Shape.Sizes[0], outputs),
		noise: rows(), action: rows(), other: rows(), byAction: rows(), byActionToo: rows(), logDensity: make([]float32, batch),
	}
	for i := range r.critics {
		r.critics[i], r.q[i], r.share[i] = dense.NewPass(l.CriticShape, batch), make([]float32, batch), make([]float32, batch)
	}
	return r
}

// act sets action to the actor's: a sample of the continuous values, with their log
// density, and the best legal option of each choice. It returns the actor's outputs.
func (r *room) act(inputs, legal dense.Matrix, random *rng.Stream) dense.Matrix {
	sums := r.actor.Forward(r.Actor.Weights, inputs)
	clear(r.logDensity)
	for i := range r.Actions.Continuous {
		noise := r.noise.Row(i)
		for j := range noise {
			noise[j] = float32(random.Normal())
		}
		sample(batch, r.action.Row(i), r.logDensity, sums.Row(i), sums.Row(r.Actions.Outputs()+i), noise)
	}
	for _, choice := range r.Actions.Choices {
		for j := range batch {
			take(r.action, choice, j, best(sums, legal, choice, j))
		}
	}
	return sums
}

// judge sets p and q to what two critics expect of an action, and share to 1 for the lower one.
func (r *room) judge(weights [2]dense.Vector, inputs, action dense.Matrix) {
	for i, critic := range r.critics {
		r.p[i] = critic.Forward(weights[i], inputs, action)
		softmax(batch, r.p[i].Data, atoms, r.p[i].Stride)
		expect(batch, r.q[i], r.p[i].Data, r.p[i].Stride)
	}
}

// weigh sets each critic's share in a value: lower for the one that expects less, and the rest for the other.
func (r *room) weigh(lower float32) {
	for j := range batch {
		share := lower
		if r.q[1][j] < r.q[0][j] {
			share = 1 - lower
		}
		r.share[0][j], r.share[1][j] = share, 1-share
	}
}
