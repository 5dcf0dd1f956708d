package cmaes

import (
	"cmp"
	"go/build"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/exact/rng"
)

// evaluationsToSolve counts those until a cost is below 1e-8, and is 0 if 20,000 do not get there.
func evaluationsToSolve(n int, seed rng.Key, cost func([]float64) float64) int {
	d := newDistribution(slices.Repeat([]float64{0.1}, n), 0.5, 10)
	for used := d.Lambda; used <= 20_000; used += d.Lambda {
		samples := make([]sample, d.Lambda)
		for i := range samples {
			samples[i] = d.draw(seed.At(used+i).Stream(), 1)
		}
		slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(cost(a.x), cost(b.x)) })
		if cost(samples[0].x) < 1e-8 {
			return used
		}
		d.update(samples)
	}
	return 0
}

// The bounds are a fifth above the medians of pycma 4 with the same start, step and population.
func TestSolvesTheUsualFunctionsAsFastAsPycma(t *testing.T) {
	sumOver := func(term func(x []float64, i int) float64) func([]float64) float64 {
		return func(x []float64) (total float64) {
			for i := range x {
				total += term(x, i)
			}
			return total
		}
	}
	for name, c := range map[string]struct {
		cost  func([]float64) float64
		bound int
	}{
		"sphere":    {sumOver(func(x []float64, i int) float64 { return x[i] * x[i] }), 1490},
		"ellipsoid": {sumOver(func(x []float64, i int) float64 { return math.Pow(1e6, float64(i)/9) * x[i] * x[i] }), 4670},
		"Rosenbrock": {sumOver(func(x []float64, i int) float64 {
			if i == 0 {
				return 0
			}
			valley, along := x[i]-x[i-1]*x[i-1], 1-x[i-1]
			return 100*valley*valley + along*along
		}), 6020},
	} {
		var counts []int
		for seed := range rng.Key(11) {
			counts = append(counts, cmp.Or(evaluationsToSolve(10, seed, c.cost), math.MaxInt))
		}
		if slices.Sort(counts); counts[5] > c.bound {
			t.Errorf("%s takes %v evaluations, and the median should be at most %d", name, counts, c.bound)
		}
		t.Log(name, counts[5])
	}
}

func TestGenomeActsAsTheTanhNetwork(t *testing.T) {
	// Biases of the output and two hidden nodes, the output's weights, and each hidden node's.
	x := []float64{0.1, -0.2, 0.3, 0.7, -0.9, 0.5, 0.4, -0.3, 0.2}
	a, b := 0.6, -1.1
	h1, h2 := math.Tanh(-0.2+(0.5*a+0.4*b)/math.Sqrt2), math.Tanh(0.3+(-0.3*a+0.2*b)/math.Sqrt2)
	want := (math.Tanh(0.1+(0.7*h1-0.9*h2)/math.Sqrt2) + 1) / 2
	g := tanhNetwork(layered(2, 2, 1), x)
	if got := network.New(g).Step([]float64{a, b})[0]; g.Validate() != nil || math.Abs(got-want) > 1e-14 {
		t.Errorf("the output is %v, want %v (%v)", got, want, g.Validate())
	}
}

func TestRestartsDoubleThePopulationAndLargeNetworksKeepADiagonal(t *testing.T) {
	for inputs, want := range map[int][]int{1: {4, 8, 16}, 2000: {4}} {
		setup := strategy.Setup{
			Settings: strategy.Settings{Population: 4, Episodes: 1, Sections: map[string]any{"cma": Settings{Sigma: 1, Restarts: 2}}},
			Problem:  evolve.Problem{Inputs: inputs, Outputs: 1},
		}
		s, err := begin(setup)
		if err != nil {
			t.Fatal(err)
		}
		var sizes []int
		for at := (strategy.Position{}); at.Rows < 400; at.Rows++ {
			told := strategy.Told{Position: at, Requests: s.Ask(at)}
			for _, r := range told.Requests {
				told.Results = append(told.Results, evolve.Result{Fitness: -dot(r.Genome.Values, r.Genome.Values)})
			}
			if _, err := s.Tell(t.Context(), told); err != nil {
				t.Fatal(err)
			}
			sizes = append(sizes, len(told.Requests))
		}
		rows := s.(*search).state.C
		if sizes = slices.Compact(sizes); !slices.Equal(sizes, want) || len(rows[len(rows)-1]) > 2 {
			t.Errorf("%d inputs: populations of %v, and a row of %d", inputs, sizes, len(rows[len(rows)-1]))
		}
	}
}

func TestImportsOnlyWhatAnyModuleCan(t *testing.T) {
	p, err := build.ImportDir(".", 0)
	if err != nil || slices.ContainsFunc(p.Imports, func(path string) bool { return strings.Contains(path, "/internal/") }) {
		t.Error(p.Imports, err)
	}
}
