package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/evolane/evolane/exact/rng"
)

// sweptExample has six inputs, of which only the first two act on the last variable.
func sweptExample(seed, rows int) (Gram, *mat.Dense) {
	random, data := rng.Key(seed).Stream(), mat.NewDense(rows, 7, nil)
	g := NewGram(7, rows, func(r int, values []float64) float64 {
		for i := range 6 {
			values[i] = random.Normal()
		}
		values[6] = 2*values[0] - values[1] + 0.1*random.Normal()
		data.SetRow(r, values)
		return 1
	})
	for i := range 6 {
		g.Sweep(i, 1e-12)
	}
	return g, data
}

func TestSweepingGivesGonumsLeastSquares(t *testing.T) {
	g, data := sweptExample(1, 50)
	var weights, errors mat.VecDense
	if err := weights.SolveVec(data.Slice(0, 50, 0, 6), data.ColView(6)); err != nil {
		t.Fatal(err)
	}
	errors.MulVec(data.Slice(0, 50, 0, 6), &weights)
	errors.SubVec(&errors, data.ColView(6))
	for i, want := range append(weights.RawVector().Data, mat.Dot(&errors, &errors)) {
		if math.Abs(g[6][i]-want) > 1e-9 {
			t.Errorf("number %d is %v, want %v", i, g[6][i], want)
		}
	}
}

// An input without effect passes for one with a chance of 32%, which is that of |t| > 1.
func TestRelevanceDropsMostIdleInputsAndNoOthers(t *testing.T) {
	kept := 0
	for seed := range 100 {
		g, _ := sweptExample(seed, 200)
		weights := g.Relevant(6, 6, 1e-12, 200)
		if math.Abs(weights[0]-2) > 0.04 || math.Abs(weights[1]+1) > 0.04 {
			t.Fatalf("seed %d gives %v", seed, weights)
		}
		for _, w := range weights[2:] {
			if w != 0 {
				kept++
			}
		}
	}
	if kept < 90 || kept > 170 {
		t.Errorf("%d of 400 idle inputs were kept", kept)
	}
}
