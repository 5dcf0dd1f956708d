// Package robots has the built-in locomotion tasks. Each is data: a model, and its rules in
// data/NAME.json. The model is data/NAME.xml, unless the rules name another.
package robots

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/locomotion"
)

//go:embed data
var files embed.FS

// Robot is a built-in task.
type Robot struct {
	Name, Summary string
	// XML and Rules make the same task through [locomotion.Load].
	XML   string
	Rules locomotion.Rules
	// Task returns the same task each time, so that a process compiles it once.
	Task func() envs.Task
}

// All returns the built-in robots in order of name.
func All() []Robot { return slices.Clone(all()) }

var all = sync.OnceValue(func() []Robot {
	var robots []Robot
	for _, file := range must(fs.Glob(files, "data/*.json")) {
		robots = append(robots, must(read(strings.TrimSuffix(path.Base(file), ".json"))))
	}
	return robots
})

func read(name string) (Robot, error) {
	var entry struct {
		Summary string `json:"summary"`
		Model   string `json:"model"`
		locomotion.Rules
	}
	decoder := json.NewDecoder(bytes.NewReader(must(files.ReadFile("data/" + name + ".json"))))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&entry)
	xml := string(must(files.ReadFile("data/" + cmp.Or(entry.Model, name+".xml"))))
	task := sync.OnceValue(func() envs.Task { return must(locomotion.Load(xml, entry.Rules)).PlainTask(name) })
	return Robot{name, entry.Summary, xml, entry.Rules, task}, err
}

// must unwraps what the tests have seen succeed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
