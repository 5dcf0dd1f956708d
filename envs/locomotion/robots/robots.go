// Package robots has the built-in locomotion tasks, with generated code for each.
// The robots themselves are data, in the folder internal/data.
package robots

//go:generate go run ./gen

import (
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/locomotion"
	"github.com/evolane/evolane/envs/locomotion/robots/internal/data"
)

// Robot is a built-in task.
type Robot struct {
	Name, Summary string
	// XML and Rules make the same task through [locomotion.Load].
	XML   string
	Rules locomotion.Rules
}

// All returns the built-in robots in order of name.
func All() []Robot {
	var all []Robot
	for _, entry := range generated(data.Entries()) {
		all = append(all, Robot{entry.Name, entry.Summary, entry.XML, entry.Rules})
	}
	return all
}

// Task returns the robot's task.
func (r Robot) Task() envs.Task {
	return generated(locomotion.Load(r.XML, r.Rules)).CompiledTask(r.Name, kernels[r.Name])
}

// generated unwraps what go generate has already seen succeed.
func generated[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
