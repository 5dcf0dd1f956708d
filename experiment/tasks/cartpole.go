package tasks

import (
	"github.com/evolane/evolane/envs/cartpole"
	"github.com/evolane/evolane/experiment/catalogue"
)

func init() {
	catalogue.Register(builtIn(cartpole.Name, "swing up a pole on a cart, and balance it", cartpole.New))
}
