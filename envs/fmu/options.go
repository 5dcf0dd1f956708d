// Package fmu makes a task of a Functional Mock-up Unit, FMI 2 or 3, which FMPy steps in a Python process.
// The FMU's description is read here, and the task's expressions are evaluated here.
package fmu

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/historian"
	"github.com/evolane/evolane/envs/sheet"
)

// Options make a task of an FMU. Their faults are an [expression.Error] with the key.
type Options struct {
	Model     string          `json:"model" help:"the FMU's file"`
	Directory string          `json:"directory" help:"folder that the FMU runs in, and that paths start from; by default that of the experiment file"`
	Step      float64         `json:"step" help:"seconds for which an action is held"`
	MaxSteps  int             `json:"max_steps" help:"actions after which an episode is cut off"`
	Action    json.RawMessage `json:"action,omitempty" help:"inputs that the controller sets: [power] with the FMU's own bounds, or {power: [0, 30000]}"`
	sheet.Rules
	Parameters map[string]string `json:"parameters,omitempty" help:"expressions of parameters and start values, evaluated once for each episode"`
	Inputs     map[string]string `json:"inputs,omitempty" help:"expressions of the other inputs, such as disturbances, evaluated before each step"`
	Series     Series            `json:"series,omitzero"`
	Baseline   map[string]string `json:"baseline,omitempty" help:"your own controller, to learn from and to compare with: an expression for each action"`

	Interface          string  `json:"interface,omitempty" help:"co-simulation or model-exchange; by default the first of those that the FMU has"`
	InternalStep       float64 `json:"internal_step,omitempty" help:"seconds of one doStep, or of the solver's longest step; 0 halves the step until that changes little"`
	Tolerance          float64 `json:"tolerance,omitempty" help:"relative tolerance of the solver; 0 takes the FMU's own"`
	EpisodesPerProcess int     `json:"episodes_per_process,omitempty" help:"episodes after which the FMU gets a new process; 0 takes 200, or 1 if an episode disturbs the next"`
}

// Series are recorded values that an episode plays back.
type Series struct {
	File    string   `json:"file,omitempty" help:"CSV file of recorded values, such as disturbances"`
	Columns []string `json:"columns,omitempty" help:"its columns that expressions can name; one with the name of an input sets that"`
	Start   string   `json:"start,omitempty" help:"expression of the seconds after its first row at which an episode starts; by default anywhere"`
	Hold    bool     `json:"hold,omitempty" help:"keep a row's value until the next row, in place of a straight line"`
	historian.Format
}

const (
	coSimulation, modelExchange = "co-simulation", "model-exchange"
	defaultEpisodesPerProcess   = 200
	maxSubsteps                 = 1_000_000
)

func refuse(key, format string, args ...any) error {
	return &expression.Error{Key: key, Problem: fmt.Errorf(format, args...)}
}

func (o Options) check() error {
	switch {
	case o.Model == "":
		return refuse("model", `name the FMU's file; "evolane init FILE.fmu" writes all keys`)
	case !(o.Step > 0):
		return refuse("step", "give the seconds for which an action is held, above 0")
	case o.MaxSteps < 1:
		return refuse("max_steps", "give the number of actions in an episode, at least 1")
	case o.InternalStep != 0 && !(o.InternalStep >= o.Step/maxSubsteps):
		return refuse("internal_step", "%g is less than a millionth of the step", o.InternalStep)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return refuse("tolerance", "%g is not from 0 to 1", o.Tolerance)
	case o.EpisodesPerProcess < 0:
		return refuse("episodes_per_process", "%d is negative", o.EpisodesPerProcess)
	case o.Interface != "" && o.Interface != coSimulation && o.Interface != modelExchange:
		return refuse("interface", "%.40q is neither %s nor %s", o.Interface, coSimulation, modelExchange)
	case (o.Series.File == "") != (len(o.Series.Columns) == 0):
		return refuse("series.file", "a series needs both a file and columns")
	}
	return nil
}

// internalSteps returns how many equal internal steps make a step.
func (o Options) internalSteps() int {
	if o.InternalStep == 0 {
		return 1
	}
	// The quotient of 0.3 and 0.1 is not quite 3.
	return max(1, int(math.Ceil(o.Step/o.InternalStep-1e-6)))
}

// files returns the paths of the user's files, with slashes.
func (o Options) files() []string {
	files := []string{filepath.ToSlash(filepath.Clean(o.Model))}
	if o.Series.File != "" {
		files = append(files, filepath.ToSlash(filepath.Clean(o.Series.File)))
	}
	return files
}

func (o Options) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(o.Directory, path)
}
