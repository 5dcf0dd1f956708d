package export_test

import (
	"fmt"
	"log"

	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/rollout"
)

func ExampleRead() {
	controller, err := export.Read([]byte(`{
		"format": "evolane-network", "version": 1, "wiring": "feed-forward",
		"inputs": 2, "outputs": 1, "actions": {"low": [-1], "high": [1]},
		"nodes": [{"id": 2, "bias": 0}],
		"links": [{"from": 0, "to": 2, "weight": -0.5}, {"from": 1, "to": 2, "weight": -1}]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", rollout.NewPolicy(controller).Act([]float64{1, 0}, nil))
	// Output: [-0.8483]
}
