package tasks

import (
	"context"
	"fmt"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/fmu"
	"github.com/evolane/evolane/experiment/catalogue"
)

func init() {
	catalogue.Register(catalogue.Kind{
		Name:          "fmu",
		Summary:       "your own plant, from the FMU in options.model",
		StartsProgram: true,
		Options:       func() any { return &fmu.Options{} },
		Needs:         "EVOLANE_PYTHON names the Python to use.",
		Ending:        ".fmu",
		Draft:         fmu.Draft,
		Code: func(_ string, options any) string {
			return fmt.Sprintf("runs the code in the FMU %q", options.(*fmu.Options).Model)
		},
		Open: func(ctx context.Context, _ string, options any, access catalogue.Access) (envs.Task, error) {
			return fmu.Open(ctx, access.Python, *options.(*fmu.Options))
		},
	})
}
