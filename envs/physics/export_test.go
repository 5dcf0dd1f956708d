//go:build integration

package physics

import "github.com/evolane/evolane/envs/internal/spatial"

// Mobility returns MuJoCo's translational body_invweight0, without the world's,
// and its dof_invweight0, without averaging over a free joint.
func (e *Engine) Mobility() (bodies, dofs []float64) {
	return spatial.Numbers(e.bodyMobility...), spatial.Numbers(e.dofMobility...)
}
