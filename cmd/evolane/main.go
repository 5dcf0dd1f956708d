// Evolane evolves neural-network controllers. Run "evolane --help".
package main

import "github.com/evolane/evolane/cli"

func main() { cli.Main() }
