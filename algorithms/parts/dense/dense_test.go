package dense

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func randomMatrix(random *rng.Stream, rows, columns int) Matrix {
	m := NewMatrix(rows, columns)
	for i := range rows {
		for j := range columns {
			m.Row(i)[j] = float32(random.Normal())
		}
	}
	return m
}

func onEachBackend(t *testing.T, test func(t *testing.T)) {
	for _, name := range lanes.Available() {
		restore, err := lanes.Use(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, test)
		restore()
	}
}

func TestProductsAreFusedSumsInOrder(t *testing.T) {
	onEachBackend(t, func(t *testing.T) {
		random := rng.Key(1).Stream()
		for range 60 {
			rows, depth, columns := 1+random.Intn(11), 1+random.Intn(20), 1+random.Intn(150)
			a, b := randomMatrix(&random, rows, depth), randomMatrix(&random, depth, columns)
			turned, c, d := NewMatrix(depth, rows), NewMatrix(rows, columns), NewMatrix(rows, columns)
			transpose(turned, a)
			Multiply(c, a, b)
			MultiplyTransposed(d, turned, b)
			for i := range rows {
				for j := range columns {
					var want float32
					for p := range depth {
						want = lanes.FMA32(a.Row(i)[p], b.Row(p)[j], want)
					}
					if c.Row(i)[j] != want || d.Row(i)[j] != want {
						t.Fatalf("%d×%d×%d at (%d, %d): %v and %v, want %v", rows, depth, columns, i, j, c.Row(i)[j], d.Row(i)[j], want)
					}
				}
			}
		}
	})
}

// plainLoss is the sum of slope·output over a batch, in float64 and without kernels.
func plainLoss(s Shape, weights Vector, inputs, slope Matrix) (loss float64) {
	for sample := range inputs.Columns {
		var x []float64
		for i := range inputs.Rows {
			x = append(x, float64(inputs.Row(i)[sample]))
		}
		for l := range s.Layers() {
			w, z, squares := s.Layer(weights, l), make([]float64, s.Sizes[l+1]), 0.0
			for j := range z {
				for i, source := range append(x, 1) {
					z[j] += source * float64(w.Row(i)[j])
				}
				squares += z[j] * z[j]
			}
			for j := range z {
				switch {
				case l == s.Layers()-1:
					loss += z[j] * float64(slope.Row(j)[sample])
				case s.Smooth:
					z[j] /= 1 + math.Exp(-z[j])
				case s.Norm:
					z[j] = max(0, z[j]/math.Sqrt(squares/float64(len(z))+1e-6))
				default:
					z[j] = max(0, z[j])
				}
			}
			x = z
		}
	}
	return loss
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	sizes := []int{5, 20, 8, 3}
	for _, s := range []Shape{{Sizes: sizes}, {Sizes: sizes, Norm: true}, {Sizes: sizes, Smooth: true}} {
		random := rng.Key(2).Stream()
		weights, inputs, slope := s.Random(3, 1), randomMatrix(&random, 5, 16), randomMatrix(&random, 3, 16)
		pass, byInputs := NewPass(s, 16), NewMatrix(2, 16)
		pass.Forward(weights, inputs.Slice(0, 3), inputs.Slice(3, 2))
		copy(pass.Slope().Data, slope.Data)
		gradient := pass.Back(weights).ByWeights()
		pass.ByLastInputs(byInputs)

		check := func(values, got []float32) {
			for i, x := range values {
				low, high := x-2e-6, x+2e-6
				values[i] = high
				above := plainLoss(s, weights, inputs, slope)
				values[i] = low
				want := (above - plainLoss(s, weights, inputs, slope)) / float64(high-low)
				if values[i] = x; math.Abs(float64(got[i])-want) > 1e-4*(1+math.Abs(want)) {
					t.Fatalf("%+v: a gradient is %v, want %v", s, got[i], want)
				}
			}
		}
		check(weights, gradient)
		check(inputs.Row(3), byInputs.Row(0))
		check(inputs.Row(4), byInputs.Row(1))
	}
}

func TestAdamFollowsThePaper(t *testing.T) {
	s, random := Shape{Sizes: []int{1, 1}}, rng.Key(4).Stream()
	weights, gradient := s.Zeros(), s.Zeros()
	optimiser := NewNetwork(s, weights)
	var want, m, v float64
	for step := 1.0; step <= 200; step++ {
		g := random.Normal() + 0.3
		gradient[0] = float32(g)
		optimiser.Step(gradient, 0.01)
		m, v = 0.9*m+0.1*g, 0.999*v+0.001*g*g
		want -= 0.01 * m / (1 - math.Pow(0.9, step)) / (math.Sqrt(v/(1-math.Pow(0.999, step))) + 1e-8)
	}
	if math.Abs(float64(weights[0])-want) > 1e-4 || weights[1] != 0 {
		t.Errorf("the weights are %v and %v, want %v and 0", weights[0], weights[1], want)
	}
}

func TestRescalingKeepsTheOutputsOfANormedNetwork(t *testing.T) {
	s, random := Shape{Sizes: []int{5, 20, 8, 3}, Norm: true}, rng.Key(5).Stream()
	weights, inputs, slope := s.Random(6, 1), randomMatrix(&random, 5, 16), randomMatrix(&random, 3, 16)
	scale(len(weights), weights, 7)
	before := plainLoss(s, weights, inputs, slope)
	s.Rescale(weights)
	if after := plainLoss(s, weights, inputs, slope); math.Abs(after-before) > 1e-4*math.Abs(before) || slices.Max(s.Layer(weights, 1).Data) > 1.5 {
		t.Errorf("the loss went from %v to %v, and the largest weight is %v", before, after, slices.Max(s.Layer(weights, 1).Data))
	}
}

func TestTrainingGivesTheSameBitsOnEachBackend(t *testing.T) {
	var want Vector
	onEachBackend(t, func(t *testing.T) {
		s, random := Shape{Sizes: []int{7, 80, 20, 5}, Norm: true}, rng.Key(7).Stream()
		weights, mean, pass := s.Random(8, 1), s.Zeros(), NewPass(s, 32)
		optimiser := NewNetwork(s, weights)
		for range 20 {
			copy(pass.Slope().Data, pass.Forward(weights, randomMatrix(&random, 7, 32)).Data)
			optimiser.Step(pass.Back(weights).ByWeights(), 0.01)
			s.Rescale(weights)
			mean.Approach(weights, 0.1)
		}
		if want == nil {
			want = mean
		}
		if !slices.Equal(mean, want) {
			t.Error("the weights differ from the portable back end's")
		}
	})
}
