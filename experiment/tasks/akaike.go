package tasks

import (
	"context"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/robotlight"
	"github.com/evolane/evolane/envs/tictactoe"
	"github.com/evolane/evolane/experiment/catalogue"
)

func init() {
	catalogue.Register(builtIn(tictactoe.Name, "play tic-tac-toe against five opponents", tictactoe.New))
	catalogue.Register(catalogue.Kind{
		Name:    robotlight.Name,
		BuiltIn: true,
		Summary: "drive a two-wheeled robot to a light among obstacles",
		Options: func() any { return new(robotlight.DefaultOptions()) },
		Open: func(_ context.Context, _ string, options any, _ catalogue.Access) (envs.Task, error) {
			return robotlight.New(*options.(*robotlight.Options))
		},
	})
}
