package locomotion

import (
	"fmt"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/spatial"
)

// geometry holds the functions of vectors and quaternions.
var geometry = expression.Names{
	"cross":    inSpace(3, func(a expression.List, b spatial.Vec) spatial.Vec { return spatial.Vec(a).Cross(b) }),
	"to_world": inSpace(4, func(q expression.List, v spatial.Vec) spatial.Vec { return spatial.Quat(q).Matrix().Apply(v) }),
	"to_local": inSpace(4, func(q expression.List, v spatial.Vec) spatial.Vec {
		return spatial.Quat(q).Matrix().Transposed().Apply(v)
	}),
}

// inSpace returns a function of some values and a vector.
func inSpace(length int, f func(expression.List, spatial.Vec) spatial.Vec) expression.Term {
	return expression.Term{Least: 2, Most: 2, Call: func(args []expression.List) (expression.List, error) {
		if len(args[0]) != length || len(args[1]) != 3 {
			return nil, fmt.Errorf("the arguments have %d and %d values, and must have %d and 3", len(args[0]), len(args[1]), length)
		}
		result := f(args[0], spatial.Vec(args[1]))
		return result[:], nil
	}}
}
