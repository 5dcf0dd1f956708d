package tasks

import (
	"context"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/logs"
)

func init() {
	catalogue.Register(catalogue.Kind{
		Name:    logs.Name,
		Summary: "your own plant, as a model of the recorded data in options.files",
		Options: func() any { return new(logs.DefaultOptions()) },
		Open: func(ctx context.Context, _ string, options any, _ catalogue.Access) (envs.Task, error) {
			return logs.Open(ctx, *options.(*logs.Options))
		},
	})
}
