package tasks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/bridge"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

func init() {
	catalogue.Register(catalogue.Kind{
		Name:          "gym:ID",
		Summary:       "any Gymnasium environment, such as gym:Pendulum-v1 or gym:my_module:MyEnv-v0",
		StartsProgram: true,
		Options:       func() any { return &bridge.GymOptions{} },
		Open: func(ctx context.Context, name string, given any, access catalogue.Access) (envs.Task, error) {
			id, options := strings.TrimPrefix(name, "gym:"), *given.(*bridge.GymOptions)
			if module, _, _ := strings.Cut(id, ":"); NameRunsCode(name) && !access.AllowCommand {
				return nil, needsConsent("imports the Python module", module)
			}
			if options.Baseline != "" && !access.AllowCommand {
				return nil, needsConsent("imports the baseline", options.Baseline)
			}
			return bridge.Gym(ctx, access.Python, id, options)
		},
	})
	catalogue.Register(catalogue.Kind{
		Name:          "program",
		Summary:       "any simulator that reads and writes JSON lines, named by options.command",
		StartsProgram: true,
		Options:       func() any { return &bridge.ProgramOptions{} },
		Open: func(ctx context.Context, _ string, given any, access catalogue.Access) (envs.Task, error) {
			options := *given.(*bridge.ProgramOptions)
			if !access.AllowCommand {
				return nil, needsConsent("runs the command", options.Command)
			}
			return bridge.Program(ctx, options)
		},
	})
}

// RunsCode says whether a task runs code of the batch's choosing, and so needs consent.
func RunsCode(task experiment.TaskDefinition) bool {
	var options bridge.GymOptions
	hasBaseline := strings.HasPrefix(task.Name, "gym:") && json.Unmarshal(task.Options, &options) == nil && options.Baseline != ""
	return hasBaseline || NameRunsCode(task.Name)
}

// NameRunsCode says whether a task does so whatever its options are.
func NameRunsCode(task string) bool {
	id, isGym := strings.CutPrefix(task, "gym:")
	return task == "program" || isGym && strings.Contains(id, ":")
}

// ErrNoConsent refuses a task that would run code.
var ErrNoConsent = errors.New("pass --allow-command if you trust it")

func needsConsent(does string, culprit any) error {
	return fmt.Errorf("the task %s %q: %w", does, culprit, ErrNoConsent)
}
