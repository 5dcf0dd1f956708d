package bridge

import (
	"context"
	_ "embed"
)

//go:embed mujoco_bridge.py
var mujocoScript string

// StartMuJoCo starts a process that steps a robot in some lanes. mujoco_bridge.py defines setup and description.
func StartMuJoCo(ctx context.Context, python string, setup, description any) (*Script, error) {
	return script{mujocoScript, "MuJoCo"}.start(ctx, python, "", setup, description)
}
