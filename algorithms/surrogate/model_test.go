package surrogate

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/cputime"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/stats"
)

var mutation = evolve.Mutation{Step: 0.01, InitialSD: 0.01, WeightLimit: 1, WeightRate: 1, AddNode: 0.03, AddLink: 0.3}

// history returns generations of MBEANN on a fitness that rises with the outputs' biases and first weights.
func history(key rng.Key, inputs, outputs, population, generations int) (all []evolve.Member) {
	e := mbeann.Evolver{Settings: mbeann.Settings{Tournament: min(5, population)}, Mutation: mutation, Inputs: inputs, Outputs: outputs, Population: population}
	members := e.First(key, nil)
	for generation := range generations {
		for i, m := range members {
			members[i].Number, members[i].Fitness = len(all)+i+1, m.Genome.Values[0]+m.Genome.Weights()[0]
		}
		all, members = append(all, members...), e.Next(key.At(-1).At(generation), members)
	}
	return all
}

// readings has our model, the paper's, and the paper's with a c1/c2 that lets the weights count.
var readings = []Reading{{}, {RawFitness: true, LinksOnly: true, GeneRatio: 2}, {RawFitness: true, LinksOnly: true, GeneRatio: 0.001}}

// plainKernel is the paper's kernel over θ1, on unrounded weights.
func plainKernel(θ Theta, m *Model, a, b *genome.Genome) float64 {
	genesOf := func(g *genome.Genome) map[[2]int32]float64 {
		genes := map[[2]int32]float64{}
		for i, link := range g.Shape.Links {
			genes[[2]int32{link.From, link.To}] = g.Weights()[i]
		}
		if !m.reading.LinksOnly {
			for i, node := range g.Shape.Nodes {
				genes[[2]int32{-1, node.ID}] = g.Biases()[i]
			}
		}
		return genes
	}
	genes := genesOf(a)
	G, W, matched := float64(len(genes)), 0.0, 0.0
	for key, value := range genesOf(b) {
		if other, shared := genes[key]; shared {
			G, W, matched = G-1, W+math.Abs(value-other), matched+1
		} else {
			G++
		}
	}
	c1, c2 := math.Exp(θ.Genes), math.Exp(θ.Weights)*m.catalogue.scale
	if m.reading.GeneRatio != 0 {
		c1 = m.reading.GeneRatio * c2
	}
	d := c1*G + c2*W/matched
	return math.Exp(-d * d)
}

func TestPredictionsMatchThePlainEquations(t *testing.T) {
	for _, reading := range readings {
		t.Run(fmt.Sprintf("%+v", reading), func(t *testing.T) { checkPredictions(t, NewModel(mutation, reading, nil)) })
	}
}

func checkPredictions(t *testing.T, m *Model) {
	all := history(1, 4, 2, 15, 10)
	training, queries := all[:110], all[100:]
	m.Train(training)
	θ := m.Fit(1, nil, len(training))
	// With more noise than a fit gives, the rounding of weights stays small in the result.
	θ.Noise = -1
	θ = m.Condition(θ)
	predictions := m.Predict(queries)

	n := len(training)
	K, y := mat.NewDense(n, n, nil), make([]float64, n)
	for i, a := range training {
		for j, b := range training {
			K.Set(i, j, plainKernel(θ, m, a.Genome, b.Genome))
		}
		K.Set(i, i, 1+math.Exp(θ.Noise))
		y[i] = a.Fitness
	}
	mean := stat.Mean(y, nil)
	if m.reading.RawFitness {
		mean = 0
	}
	Y := mat.NewVecDense(n, y)
	Y.SubVec(Y, mat.NewVecDense(n, slices.Repeat([]float64{mean}, n)))
	if err := K.Inverse(K); err != nil {
		t.Fatal(err)
	}
	θ1 := mat.Inner(Y, K, Y) / float64(n)
	for q, got := range predictions {
		k := mat.NewVecDense(n, nil)
		for i, a := range training {
			k.SetVec(i, plainKernel(θ, m, a.Genome, queries[q].Genome))
		}
		want := Prediction{Mean: mean + mat.Inner(k, K, Y), SD: math.Sqrt(θ1 * (1 + math.Exp(θ.Noise) - mat.Inner(k, K, k)))}
		// Weights are rounded to 2⁻²⁰, and fitness spans about 0.2.
		if !(math.Abs(got.Mean-want.Mean)+math.Abs(got.SD-want.SD) < 1e-5) {
			t.Errorf("query %d gives %v, want %v", q, got, want)
		}
	}
}

func fitAndPredict(m *Model, training, queries []evolve.Member) []Prediction {
	m.Train(training)
	m.Condition(m.Fit(1, nil, 300))
	return m.Predict(queries)
}

func TestFittedModelRanksAnUnseenGeneration(t *testing.T) {
	all := history(2, 4, 2, 100, 6)
	var predicted, fitness []float64
	for i, p := range fitAndPredict(NewModel(mutation, Reading{}, nil), all[200:500], all[500:]) {
		predicted, fitness = append(predicted, p.Mean), append(fitness, all[500+i].Fitness)
	}
	if ρ, _ := stats.RankCorrelation(predicted, fitness); ρ < 0.6 {
		t.Errorf("the rank correlation is %v", ρ)
	}
}

func TestAnswersDependOnTheTrainingSetAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := history(rng.Key(rapid.Uint64().Draw(t, "key")), 2, 1, 5, 16)
		reading := rapid.SampledFrom(readings).Draw(t, "reading")
		used, first, last := NewModel(mutation, reading, cores.NewPool(3)), 0, 2
		for range 4 {
			used.Train(all[first:last])
			last += rapid.IntRange(0, 15).Draw(t, "added")
			first = rapid.IntRange(first, last-2).Draw(t, "oldest")
		}
		got := fitAndPredict(used, all[first:last], all[50:])
		restore, err := lanes.Use(rapid.SampledFrom(lanes.Available()).Draw(t, "back end"))
		if err != nil {
			t.Fatal(err)
		}
		defer restore()
		if want := fitAndPredict(NewModel(mutation, reading, nil), all[first:last], all[50:]); !slices.Equal(got, want) {
			t.Fatalf("a used model predicts %v, and a fresh one %v", got[0], want[0])
		}
	})
}

func TestConditionRaisesTheNoiseUntilTheKernelFactorises(t *testing.T) {
	all := history(3, 1, 1, 100, 3)
	m := NewModel(mutation, Reading{}, nil)
	m.Train(all)
	θ := m.typical(len(all))
	θ.Noise = -14
	if got := m.Condition(θ); got.Noise <= θ.Noise || got.Noise > 3 {
		t.Errorf("the noise went from %v to %v", θ.Noise, got.Noise)
	}
	for _, p := range m.Predict(all) {
		if !(math.Abs(p.Mean) < 1 && p.SD >= 0) {
			t.Fatalf("predicted %v", p)
		}
	}
}

func TestGenomesWithoutACommonLinkAreUnrelated(t *testing.T) {
	linked := history(4, 1, 1, 3, 1)
	bare := linked[0].Genome.Edit()
	bare.Links, bare.Weights = nil, nil
	unlinked := []evolve.Member{{Genome: bare.Genome(), Number: 1, Fitness: 1}, {Genome: bare.Genome(), Number: 2, Fitness: 3}}
	for _, p := range fitAndPredict(NewModel(mutation, Reading{LinksOnly: true}, nil), unlinked, linked) {
		if !(math.Abs(p.Mean-2) < 1e-9 && p.SD > 0.5) {
			t.Errorf("predicted %v, and not the mean of 1 and 3", p)
		}
	}
}

// BenchmarkModel times networks of HalfCheetah's size.
func BenchmarkModel(b *testing.B) {
	for _, n := range []int{600, 6000} {
		all := history(1, 17, 6, 200, n/200+1)
		m := NewModel(mutation, Reading{}, nil)
		m.Train(all[:n])
		θ := m.Condition(m.typical(n))
		run := func(name string, work func()) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				began := cputime.Used()
				for b.Loop() {
					work()
				}
				b.ReportMetric((cputime.Used()-began).Seconds()*1000/float64(b.N), "cpu-ms/op")
			})
		}
		run("distances", func() { NewModel(mutation, Reading{}, nil).Train(all[:n]) })
		run("likelihood", func() { m.logLikelihood(θ, n) })
		run("predict", func() { m.Predict(all[n:]) })
	}
}
