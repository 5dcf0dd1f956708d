package cmaes

import (
	"math"

	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
)

// mostCorrelated is the dimension above which a covariance keeps only its diagonal.
const mostCorrelated = 1000

// distribution is N(Mean, Sigma²·C), with the symbols of Hansen's tutorial.
type distribution struct {
	Mean  []float64
	Sigma float64
	// C and its Cholesky factor A are lower triangles. Row i ends with column i.
	C, A         [][]float64
	PathC, PathS []float64
	// Lambda is the number of samples in a generation.
	Lambda, Generation int
}

func newDistribution(mean []float64, σ float64, λ int) distribution {
	n := len(mean)
	return distribution{Mean: mean, Sigma: σ, Lambda: λ, C: identity(n), A: identity(n), PathC: make([]float64, n), PathS: make([]float64, n)}
}

func identity(n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		width := i + 1
		if n > mostCorrelated {
			width = 1
		}
		rows[i] = make([]float64, width)
		rows[i][width-1] = 1
	}
	return rows
}

// sample is a point with the draws behind it: y = A·z, and x = Mean + Sigma·y.
type sample struct{ x, y, z []float64 }

func (d *distribution) draw(random rng.Stream, spread float64) sample {
	n := len(d.Mean)
	s := sample{make([]float64, n), make([]float64, n), make([]float64, n)}
	for i, row := range d.A {
		s.z[i] = spread * random.Normal()
		s.y[i] = dot(row, s.z[i+1-len(row):])
		s.x[i] = math.FMA(d.Sigma, s.y[i], d.Mean[i])
	}
	return s
}

// update moves the distribution toward samples that are ranked, the best first.
// It reports whether the covariance is still positive definite.
func (d *distribution) update(ranked []sample) bool {
	n, r := len(d.Mean), ratesFor(len(d.Mean), d.Lambda)
	y, z := make([]float64, n), make([]float64, n)
	for k, s := range ranked[:d.Lambda/2] {
		addScaled(y, r.weights[k], s.y)
		addScaled(z, r.weights[k], s.z)
	}
	addScaled(d.Mean, d.Sigma, y)
	d.Generation++

	scale(d.PathS, 1-r.cσ)
	addScaled(d.PathS, math.Sqrt(r.cσ*(2-r.cσ)*r.μeff), z)
	length := math.Sqrt(dot(d.PathS, d.PathS)) / r.expectedLength
	d.Sigma *= exact.Exp(min(1, r.cσ/r.dσ*(length-1)))

	keep := 1 - r.c1 - float64(r.cμ*r.sumOfWeights)
	scale(d.PathC, 1-r.cc)
	// While the step grows fast, the path would stretch C too.
	if settled := 1 - exact.Exp(2*float64(d.Generation)*exact.Log(1-r.cσ)); length/math.Sqrt(settled) < 1.4+2/float64(n+1) {
		addScaled(d.PathC, math.Sqrt(r.cc*(2-r.cc)*r.μeff), y)
	} else {
		keep += float64(r.c1 * r.cc * (2 - r.cc))
	}
	shares := make([]float64, len(ranked))
	for k, s := range ranked {
		if shares[k] = r.cμ * r.weights[k]; shares[k] < 0 {
			shares[k] *= float64(n) / (dot(s.z, s.z) + 1e-9)
		}
	}
	for i, row := range d.C {
		from := i + 1 - len(row)
		scale(row, keep)
		addScaled(row, r.c1*d.PathC[i], d.PathC[from:])
		for k, s := range ranked {
			addScaled(row, shares[k]*s.y[i], s.y[from:])
		}
	}
	return d.Generation%r.refresh != 0 || d.factorise()
}

func (d *distribution) factorise() bool {
	for i, row := range d.A {
		last := len(row) - 1
		for j := range last {
			row[j] = (d.C[i][j] - dot(row[:j], d.A[j])) / d.A[j][j]
		}
		pivot := d.C[i][last] - dot(row[:last], row)
		if !(pivot > 0) {
			return false
		}
		row[last] = math.Sqrt(pivot)
	}
	return true
}

// widest returns the largest standard deviation of a coordinate.
func (d *distribution) widest() (σ float64) {
	for _, row := range d.C {
		σ = max(σ, row[len(row)-1])
	}
	return d.Sigma * math.Sqrt(σ)
}

func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum = math.FMA(x, b[i], sum)
	}
	return sum
}

func addScaled(to []float64, factor float64, from []float64) {
	from = from[:len(to)]
	for i, x := range from {
		to[i] += float64(factor * x)
	}
}

func scale(values []float64, factor float64) {
	for i := range values {
		values[i] *= factor
	}
}
