package experiment

import (
	"github.com/evolane/evolane/envs/cartpole"
	"github.com/evolane/evolane/envs/locomotion/robots"
)

func init() {
	Register(Fixed(cartpole.Name, "swing up a pole on a cart, and balance it", cartpole.New))
	for _, robot := range robots.All() {
		Register(Fixed(robot.Name, robot.Summary, robot.Task))
	}
}
