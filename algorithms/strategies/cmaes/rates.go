package cmaes

import (
	"math"

	"github.com/evolane/evolane/exact"
)

// rates are the defaults of Table 1 in Hansen's tutorial.
type rates struct {
	// weights has one for each rank. Those of the worse half are negative.
	weights                  []float64
	sumOfWeights             float64
	μeff, cσ, dσ, cc, c1, cμ float64
	// expectedLength is that of a draw from N(0, I).
	expectedLength float64
	// refresh is the number of generations between factorisations.
	refresh int
}

func ratesFor(dimension, λ int) rates {
	n, r := float64(dimension), rates{weights: make([]float64, λ)}
	for i := range r.weights {
		r.weights[i] = exact.Log(float64(λ+1) / float64(2*i+2))
	}
	better, worse := r.weights[:λ/2], r.weights[λ/2:]
	effective := func(w []float64) float64 { return sum(w) * sum(w) / dot(w, w) }
	r.μeff = effective(better)
	r.cσ = (r.μeff + 2) / (n + r.μeff + 5)
	r.dσ = 1 + float64(2*max(0, math.Sqrt((r.μeff-1)/(n+1))-1)) + r.cσ
	r.cc = (4 + r.μeff/n) / (n + 4 + 2*r.μeff/n)
	r.c1 = 2 / math.FMA(n+1.3, n+1.3, r.μeff)
	r.cμ = 2 * (0.25 + r.μeff - 2 + 1/r.μeff) / math.FMA(n+2, n+2, r.μeff)
	if dimension > mostCorrelated {
		// A diagonal has fewer numbers to learn (Ros and Hansen, 2008).
		r.c1, r.cμ = r.c1*(n+2)/3, r.cμ*(n+2)/3
	}
	r.cμ = min(r.cμ, 1-r.c1)
	negative := max(0, min(1+r.c1/r.cμ, 1+2*effective(worse)/(r.μeff+2), (1-r.c1-r.cμ)/(n*r.cμ)))
	scale(better, 1/sum(better))
	scale(worse, -negative/sum(worse))
	r.sumOfWeights = 1 - negative
	r.expectedLength = math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))
	r.refresh = max(1, int(1/(r.c1+r.cμ)/n/10))
	return r
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}
