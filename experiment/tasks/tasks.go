// Package tasks adds evolane's own tasks and bridges to the catalogue.
package tasks

import (
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
)

func builtIn(name, summary string, open func() envs.Task) catalogue.Kind {
	kind := catalogue.Fixed(name, summary, open)
	kind.BuiltIn = true
	return kind
}
