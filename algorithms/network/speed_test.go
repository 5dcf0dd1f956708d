package network_test

import (
	"fmt"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// BenchmarkBank times a vector of Ant-sized relatives that have grown under random fitness.
func BenchmarkBank(b *testing.B) {
	problem := evolve.Problem{Inputs: 27, Outputs: 8}
	for _, algorithm := range []string{"mbeann", "neat"} {
		for _, generations := range []int{0, 200, 800} {
			requests := grow(b, algorithm, problem, generations)
			bank, observations := network.NewBank(lanes.Width, problem.Inputs, problem.Outputs), make([]float64, problem.Inputs*lanes.Width)
			for lane := range lanes.Width {
				bank.Load(lane, requests[5*lane].Genome)
			}
			nodes, links := requests[0].Genome.Shape.Size()
			name := fmt.Sprintf("%s/nodes=%d,links=%d", algorithm, nodes, links)
			b.Run(name+"/step", func(b *testing.B) {
				for b.Loop() {
					bank.Step(observations)
				}
			})
			b.Run(name+"/load", func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					bank.Load(i%lanes.Width, requests[i%len(requests)].Genome)
					bank.Step(observations)
				}
			})
		}
	}
}

func grow(b *testing.B, algorithm string, problem evolve.Problem, generations int) []evolve.Request {
	settings, random := trial.Defaults(algorithm, problem), rng.Key(1).Stream()
	settings.Population, registry.Section[mbeann.Settings](settings, "mbeann").Tournament = 40, 4
	t, err := trial.New(trial.Config{Algorithm: algorithm, Settings: settings, Problem: problem}, nil)
	if err != nil {
		b.Fatal(err)
	}
	for range generations {
		results := make([]evolve.Result, len(t.Plan()))
		for i := range results {
			results[i].Fitness = random.Float()
		}
		t.Apply(results)
	}
	return t.Plan()
}
