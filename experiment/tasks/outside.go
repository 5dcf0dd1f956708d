package tasks

import (
	"context"
	"fmt"
	"strings"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/bridge"
	"github.com/evolane/evolane/experiment/catalogue"
)

func init() {
	catalogue.Register(catalogue.Kind{
		Name:          "gym:ID",
		Summary:       "any Gymnasium environment, such as gym:Pendulum-v1 or gym:my_module:MyEnv-v0",
		StartsProgram: true,
		Options:       func() any { return &bridge.GymOptions{} },
		Needs:         "EVOLANE_PYTHON names the Python to use.",
		Code: func(name string, options any) string {
			if module, _, own := strings.Cut(gymID(name), ":"); own {
				return fmt.Sprintf("imports the Python module %q", module)
			} else if baseline := options.(*bridge.GymOptions).Baseline; baseline != "" {
				return fmt.Sprintf("imports the baseline %q", baseline)
			}
			return ""
		},
		Open: func(ctx context.Context, name string, options any, access catalogue.Access) (envs.Task, error) {
			return bridge.Gym(ctx, access.Python, gymID(name), *options.(*bridge.GymOptions))
		},
	})
	catalogue.Register(catalogue.Kind{
		Name:          "program",
		Summary:       "any simulator that reads and writes JSON lines, named by options.command",
		StartsProgram: true,
		Options:       func() any { return &bridge.ProgramOptions{} },
		Vouches:       true,
		Needs:         "A replay also needs any files that the program loads without naming them.",
		Code: func(_ string, options any) string {
			return fmt.Sprintf("runs the command %q", options.(*bridge.ProgramOptions).Command)
		},
		Open: func(ctx context.Context, _ string, options any, _ catalogue.Access) (envs.Task, error) {
			return bridge.Program(ctx, *options.(*bridge.ProgramOptions))
		},
	})
}

func gymID(task string) string { return strings.TrimPrefix(task, "gym:") }
