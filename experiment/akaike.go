package experiment

import (
	"context"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/robotlight"
	"github.com/evolane/evolane/envs/tictactoe"
)

func init() {
	Register(Fixed(tictactoe.Name, "play tic-tac-toe against five opponents", tictactoe.New))
	Register(Kind{
		Name:    robotlight.Name,
		Summary: "drive a two-wheeled robot to a light among obstacles",
		Options: func() any { return new(robotlight.DefaultOptions()) },
		Open: func(_ context.Context, _ string, options any, _ Access) (envs.Task, error) {
			return robotlight.New(*options.(*robotlight.Options))
		},
	})
}
