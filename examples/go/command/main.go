// Command command is all of evolane's command line, with one more task:
//
//	go run ./examples/go/command run docking --evaluations 15
package main

import (
	"github.com/evolane/evolane/cli"
	"github.com/evolane/evolane/examples/go/docking"
)

func main() { cli.Main(docking.Task()) }
