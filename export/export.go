// Package export writes a controller in forms that run without evolane, and
// reads its own JSON format back.
package export

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/control"
)

// Controller is a network with the task's rule for turning outputs into actions.
type Controller = control.Controller

// Origin says where a controller comes from.
type Origin = control.Origin

// Read parses the format json.
func Read(data []byte) (Controller, error) { return control.Read(data) }

type writer func(io.Writer, Controller, Options) error

var writers = map[string]writer{
	"json":   writeJSON,
	"c":      writeSource("policy.c.tmpl"),
	"go":     writeSource("policy.go.tmpl"),
	"python": writeSource("policy.py.tmpl"),
	"onnx":   writeONNX,
	"dot":    writeDot,
}

// Formats returns the names that [Write] accepts.
func Formats() []string { return slices.Sorted(maps.Keys(writers)) }

// Write writes a controller in one of the [Formats].
func Write(w io.Writer, format string, c Controller) error { return Options{}.Write(w, format, c) }

// Write is [Write] with options.
func (o Options) Write(w io.Writer, format string, c Controller) error {
	if err := cmp.Or(o.Check(format), c.Check()); err != nil {
		return err
	}
	return writers[format](w, c, o)
}

func writeJSON(w io.Writer, c Controller, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(c)
}
