package dynamics

import (
	"context"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
)

const (
	batch = 128
	// Each network is tested on its own eighth of the steps, in runs of heldOutRun, or on mostHeldOut of those.
	folds, heldOutRun, mostHeldOut = 8, 10, 1024
	// A test that shows no gain lowers the rate, and training stops after some of them.
	tests, setbacks = 12, 4
	// Errors count by their square up to so many times the usual one.
	huber = 2
	// An output that is all but exact must not outweigh the others.
	leastError = 0.03
	// A network must leave less than this share of the error, or it would add only noise. What is left of a reward has a stricter one.
	helps, helpsReward = 0.97, 0.75
)

// examples holds inputs with the outputs that they should give.
type examples struct {
	inputs, outputs [][]float32
	// unseen marks the inputs that a network must not read.
	unseen []bool
}

// fitNetworks trains the members on what the linear fit leaves, and g on what the formula does.
func (w *World) fitNetworks(ctx context.Context, f Fitting) error {
	changes, sizes := examples{unseen: w.unseen()}, make([]float64, w.Observations)
	for _, s := range w.predictable() {
		left := make([]float32, w.Observations)
		for i, spread := range w.Spread {
			if spread > 0 {
				left[i], sizes[i] = w.left(s, i)/spread, sizes[i]+math.Abs(float64(s.values[w.driving()+i]-s.values[i]))
			}
		}
		changes.inputs, changes.outputs = append(changes.inputs, s.values[:w.driving()]), append(changes.outputs, left)
	}
	rest, restSpread := w.restOfReward(f)

	var errors [Members + 1][]float64
	f.Pool.Each(Members+1, func(job int) {
		if job < Members {
			errors[job] = changes.train(ctx, &w.Ensemble[job], w.Observations, job, f)
		} else {
			errors[job] = rest.train(ctx, &w.Rest, 1, job, f.small())
		}
	})
	if w.RestSpread = 0; errors[Members][0] < helpsReward*rest.sizes(Members, 1)[0] {
		w.RestSpread = restSpread
	}
	with, without := make([]float64, w.Observations), make([]float64, w.Observations)
	for member := range Members {
		for i, size := range changes.sizes(member, w.Observations) {
			with[i], without[i] = with[i]+errors[member][i], without[i]+size
		}
	}
	var shares scaling.Moments
	for i, size := range sizes {
		if size > 0 {
			shares.Add(min(with[i], without[i]) / Members * float64(w.Spread[i]) * float64(len(changes.inputs)) / size)
		}
		if !(with[i] < helps*without[i]) {
			w.Spread[i] = 0
		}
	}
	w.Error = shares.Mean
	return context.Cause(ctx)
}

// split returns the places of the examples that a network learns from, and of those that it is tested on.
func (e examples) split(fold int) (learned, heldOut []int) {
	for i := range e.inputs {
		if i/heldOutRun%folds == fold {
			heldOut = append(heldOut, i)
		} else {
			learned = append(learned, i)
		}
	}
	return learned, sample(heldOut, mostHeldOut)
}

// sizes returns the mean size of each output in a fold, which is the error without a network.
func (e examples) sizes(fold, outputs int) []float64 {
	_, heldOut := e.split(fold)
	means := make([]float64, outputs)
	for _, place := range heldOut {
		for i, x := range e.outputs[place] {
			means[i] += math.Abs(float64(x)) / float64(len(heldOut))
		}
	}
	return means
}

// train leaves a network as it did best on its fold of the examples, and returns the mean size of each output's error there.
func (e examples) train(ctx context.Context, n *dense.Network, outputs, fold int, f Fitting) []float64 {
	if n.Weights == nil || !n.Weights.Finite() {
		shape := dense.Shape{Sizes: slices.Concat([]int{len(e.unseen)}, f.Hidden, []int{outputs}), Smooth: true}
		*n = dense.NewNetwork(shape, shape.Random(f.Key.For("weights").At(fold), 0.01))
	}
	learned, heldOut := e.split(fold)
	e.hide(n.Shape, n.Weights, n.First)
	if len(heldOut) == 0 || len(learned) == 0 {
		return e.sizes(fold, outputs)
	}
	t := trainer{e, n, dense.NewPass(n.Shape, batch), dense.NewMatrix(len(e.unseen), batch), dense.NewMatrix(outputs, batch)}
	random, rate := f.Key.For("batches").At(fold).Stream(), f.Rate
	best, errors := n.Clone(), t.errors(heldOut)
	for test, failed := 0, 0; test < tests && failed < setbacks && ctx.Err() == nil; test++ {
		for range f.Updates / tests {
			t.update(learned, errors, rate, &random)
		}
		if now := t.errors(heldOut); logSum(now) < logSum(errors) {
			best, errors, rate = n.Clone(), now, rate*0.85
		} else {
			failed, rate = failed+1, rate*0.6
		}
	}
	*n = best
	return errors
}

// hide clears the first layer's rows for the unseen inputs.
func (e examples) hide(shape dense.Shape, vectors ...dense.Vector) {
	for i, unseen := range e.unseen {
		for j := 0; unseen && j < len(vectors); j++ {
			clear(shape.Layer(vectors[j], 0).Row(i))
		}
	}
}

func logSum(errors []float64) (sum float64) {
	for _, e := range errors {
		sum += exact.Log(max(e, leastError))
	}
	return sum
}

type trainer struct {
	examples
	network        *dense.Network
	pass           *dense.Pass
	given, desired dense.Matrix
}

// miss returns the network's errors on a batch of examples.
func (t trainer) miss(places []int) dense.Matrix {
	for j, i := range places {
		t.given.SetColumn(j, t.inputs[i])
		t.desired.SetColumn(j, t.outputs[i])
	}
	dense.Subtract(t.pass.Slope(), t.pass.Forward(t.network.Weights, t.given), t.desired)
	return t.pass.Slope()
}

func (t trainer) errors(places []int) []float64 {
	means := make([]float64, t.desired.Rows)
	for some := range slices.Chunk(places, batch) {
		miss := t.miss(some)
		for i := range means {
			for _, x := range miss.Row(i)[:len(some)] {
				means[i] += math.Abs(float64(x)) / float64(len(places))
			}
		}
	}
	return means
}

// update takes a step down Huber's loss, with each output's error in units of its usual size.
func (t trainer) update(learned []int, usual []float64, rate float64, random *rng.Stream) {
	var places [batch]int
	for j := range places {
		places[j] = learned[random.Intn(len(learned))]
	}
	slope := t.miss(places[:])
	for i, size := range usual {
		row, factor := slope.Row(i), float32(1/max(size, leastError))
		for j := range row {
			row[j] *= factor
		}
	}
	slope.Clip(-huber, huber)
	gradient := t.pass.Back(t.network.Weights).ByWeights()
	t.hide(t.network.Shape, gradient)
	t.network.Step(gradient, rate)
}
