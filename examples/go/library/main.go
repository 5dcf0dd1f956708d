// Command library evolves a controller in one call, and prints it as C.
package main

import (
	"context"
	"log"
	"os"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/examples/go/docking"
	"github.com/evolane/evolane/export"
)

func main() {
	result, err := evolane.Evolve(context.Background(), docking.Task(), evolane.Options{Evaluations: 15, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("held_out %v, digest %s", result.HeldOut, result.Digest)
	if err := export.Write(os.Stdout, "c", result.Controller); err != nil {
		log.Fatal(err)
	}
}
