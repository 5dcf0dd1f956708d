// Command gen rewrites the tables of keys at the end of docs/settings.md.
package main

import (
	"log"
	"os"
	"strings"

	"github.com/evolane/evolane/experiment/settings"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
)

const (
	path   = "../../docs/settings.md"
	marker = "<!-- The rest is written by go generate ./experiment/settings -->\n\n"
)

func main() {
	page, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	prose, _, found := strings.Cut(string(page), marker)
	if !found {
		log.Fatalf("%s lacks the line %s", path, marker)
	}
	if err := os.WriteFile(path, []byte(prose+marker+settings.Reference()), 0o666); err != nil {
		log.Fatal(err)
	}
}
