package bridge

import (
	"context"
	_ "embed"
)

//go:embed fmu_bridge.py
var fmuScript string

// StartFMU starts a process in a folder, which steps an FMU in one lane. fmu_bridge.py defines setup and description.
func StartFMU(ctx context.Context, python, directory string, setup, description any) (*Script, error) {
	return script{fmuScript, "FMPy"}.start(ctx, python, directory, setup, description)
}
