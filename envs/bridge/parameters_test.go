package bridge_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/bridge"
	"github.com/evolane/evolane/rollout"
)

func TestAProgramGetsTheParametersThatItOffers(t *testing.T) {
	offering := strings.Replace(stepping, "{", `{"parameters": ["mass", "loss"], `, 1)
	for _, c := range []struct{ description, name, expression, want string }{
		{offering, "mass", "0.8*40", `{"request":"reset","seed":9,"parameters":{"mass":32}}`},
		{offering, "mass", "uniform(7.1, 7.2)", `"parameters":{"mass":7.1`},
		{offering, "mas", "1", `no parameter "mas"; did you mean "mass"`},
		{offering, "mass", "1/0", "parameters.mass is +Inf"},
		{offering, "mass", "unifrom(1, 2)", `did you mean "uniform"`},
		{stepping, "mass", "1", "it offers none"},
	} {
		arguments, _ := json.Marshal(script{"describe": c.description, "reset": "echo"})
		task, err := bridge.Program(t.Context(), bridge.ProgramOptions{
			Command: []string{os.Args[0], "simulator"}, Arguments: arguments, Parameters: map[string]string{c.name: c.expression},
		})
		if err == nil {
			_, err = evaluate(task, rollout.Options{})
		}
		mentions(t, err, c.want)
	}
}
