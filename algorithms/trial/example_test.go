package trial_test

import (
	"fmt"
	"log"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/trial"
)

// A trial needs no simulator: anything that scores a genome will do.
func Example() {
	problem := evolve.Problem{Inputs: 2, Outputs: 1}
	config := trial.Config{Algorithm: "sa-mbeann", Settings: trial.Defaults("sa-mbeann", problem), Problem: problem}
	t, err := trial.New(config, nil)
	if err != nil {
		log.Fatal(err)
	}
	for t.Progress().Evaluations < 300 {
		var results []evolve.Result
		for _, request := range t.Plan() {
			output := network.New(request.Genome).Step([]float64{1, -1})[0]
			results = append(results, evolve.Result{Fitness: -math.Abs(output - 0.8)})
		}
		t.Apply(results)
	}
	fmt.Printf("%.2f\n", network.New(t.Champion().Genome).Step([]float64{1, -1})[0])
	// Output: 0.80
}

func ExampleRestore() {
	problem := evolve.Problem{Inputs: 2, Outputs: 1}
	config := trial.Config{Algorithm: "mbeann", Settings: trial.Defaults("mbeann", problem), Problem: problem}
	t, err := trial.New(config, nil)
	if err != nil {
		log.Fatal(err)
	}
	t.Apply(make([]evolve.Result, len(t.Plan())))

	snapshot, err := t.Snapshot()
	if err != nil {
		log.Fatal(err)
	}
	restored, err := trial.Restore(config, nil, snapshot)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(restored.Progress().Evaluations, restored.Plan()[0].Genome.Hash() == t.Plan()[0].Genome.Hash())
	// Output: 200 true
}
