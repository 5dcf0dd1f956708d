package experiment

import "github.com/evolane/evolane/envs/cartpole"

func init() {
	Register(Fixed(cartpole.Name, "swing up a pole on a cart, and balance it", cartpole.New))
}
