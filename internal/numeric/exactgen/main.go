// Command exactgen writes the functions of package exact.
package main

import (
	"log"

	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/emit"
)

func main() {
	single := func(f func(lanes.Value) lanes.Value) func(lanes.Value) []lanes.Value {
		return func(x lanes.Value) []lanes.Value { return []lanes.Value{f(x)} }
	}
	err := emit.Scalars("exact", "exact_gen.go",
		lanes.RecordScalar("exp", single(lanes.Exp)),
		lanes.RecordScalar("log", single(lanes.Log)),
		lanes.RecordScalar("sigmoid", single(lanes.Sigmoid)),
		lanes.RecordScalar("sinCos", func(x lanes.Value) []lanes.Value {
			sin, cos := lanes.SinCos(x)
			return []lanes.Value{sin, cos}
		}),
	)
	if err != nil {
		log.Fatal(err)
	}
}
