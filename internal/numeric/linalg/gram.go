package linalg

import (
	"math"
	"slices"
)

// Gram starts as the sums of products of some variables, and becomes their regressions as inputs are swept
// (Goodnight, 1979). Among swept inputs it then holds −(XᵀX + λ)⁻¹, between an input and another
// variable the weight, and on that variable's diagonal its sum of squared errors.
type Gram [][]float64

// NewGram returns the sums over some rows. Each call of row sets the values of one, and returns its weight.
func NewGram(variables, rows int, row func(i int, values []float64) (weight float64)) Gram {
	g, values := make(Gram, variables), make([]float64, variables)
	for i := range g {
		g[i] = make([]float64, variables)
	}
	for r := range rows {
		weight := row(r, values)
		for i, x := range values {
			addMultiple(g[i][:i+1], values, float64(weight*x))
		}
	}
	for i := range g {
		for j := range i {
			g[j][i] = g[i][j]
		}
	}
	return g
}

func addMultiple(to, from []float64, factor float64) {
	if factor != 0 {
		for j, x := range from[:len(to)] {
			to[j] = math.FMA(factor, x, to[j])
		}
	}
}

// addOuter adds a multiple of the product of variable k's row with itself, and returns that row as it was.
func (g Gram) addOuter(k int, factor float64) []float64 {
	pivot := slices.Clone(g[k])
	for i := range g {
		addMultiple(g[i], pivot, float64(factor*pivot[i]))
	}
	return pivot
}

// Sweep makes variable k an input, with a positive penalty λ on the square of its weights.
func (g Gram) Sweep(k int, λ float64) {
	inverse := 1 / (max(g[k][k], 0) + λ)
	for i, x := range g.addOuter(k, -inverse) {
		g[i][k], g[k][i] = x*inverse, x*inverse
	}
	g[k][k] = -inverse
}

// Relevant returns the weights from the first variables, all swept with the penalty λ, to another one. Each
// input gets the penalty that makes the data most likely (Tipping and Faul, 2003), and the weight 0 if
// the data give no evidence for it. Count is the number of independent rows. Later inputs are dropped first.
func (g Gram) Relevant(inputs, output int, λ, count float64) []float64 {
	fit, penalties := make(Gram, inputs+1), slices.Repeat([]float64{λ}, inputs)
	for i := range inputs {
		fit[i] = append(slices.Clone(g[i][:inputs]), g[i][output])
	}
	fit[inputs] = append(slices.Clone(g[output][:inputs]), g[output][output])
	noise, dropped := max(g[output][output], 0)/count, make([]bool, inputs)
	for range 3 {
		for i := inputs - 1; i >= 0; i-- {
			variance := -fit[i][i]
			precision, pull := max(1/variance-penalties[i], λ), fit[i][inputs]/variance
			evidence, penalty := math.FMA(pull, pull, -precision*noise), float64(1e6*precision)
			if dropped[i] = evidence <= 0; !dropped[i] {
				penalty = min(penalty, max(precision*precision*noise/evidence, λ))
			}
			change := penalty - penalties[i]
			fit.addOuter(i, change/math.FMA(change, variance, 1))
			penalties[i] = penalty
		}
	}
	for i := range inputs {
		if dropped[i] {
			fit[inputs][i] = 0
		}
	}
	return fit[inputs][:inputs]
}
