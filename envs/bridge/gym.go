package bridge

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/evolane/evolane/envs"
)

//go:embed gym_bridge.py
var gymScript string

const (
	// maxLanes lets a byte name a lane.
	maxLanes = 256
	// probeTimeout bounds the search for lanes. An environment that needs longer has no use for them.
	probeTimeout = 5 * time.Second
)

// GymOptions say how a Gymnasium environment is made.
type GymOptions struct {
	Arguments    json.RawMessage `json:"arguments,omitempty" help:"keyword arguments of gymnasium.make, passed exactly as written"`
	Directory    string          `json:"directory" help:"folder that Python runs in and imports your module from; by default that of the experiment file"`
	MaxSteps     int             `json:"max_steps" help:"step limit of an episode; 0 takes the environment's own, or 10000"`
	Lanes        int             `json:"lanes" help:"copies of the environment in one Python process; 0 takes 32 if they are fast and independent, else 1"`
	StartTimeout time.Duration   `json:"start_timeout" help:"time limit for importing and making the environment; 0s is 2m"`
}

// Gym returns the Gymnasium environment with an ID such as "Pendulum-v1" or
// "my_module:MyEnv-v0". An empty python means the interpreter on the PATH.
func Gym(ctx context.Context, python, id string, options GymOptions) (envs.Task, error) {
	if options.Lanes < 0 || options.Lanes > maxLanes {
		return nil, fmt.Errorf("lanes is %d, and must be from 0 to %d", options.Lanes, maxLanes)
	}
	python, err := findPython(python)
	if err != nil {
		return nil, err
	}
	arguments, err := checkArguments(options.Arguments)
	if err != nil {
		return nil, err
	}
	arguments, err = json.Marshal(map[string]any{"id": id, "keywords": arguments, "max_steps": options.MaxSteps})
	if err != nil {
		return nil, err
	}
	task := &gym{launcher{command: []string{python, "-c", gymScript}, directory: options.Directory, arguments: arguments}, options.Lanes}
	p, err := task.first(ctx, "gym:"+id, options.MaxSteps, options.StartTimeout)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if task.lanes == 0 {
		task.lanes = probeLanes(ctx, &gymProcess{process: p})
	}
	return task, context.Cause(ctx)
}

// findPython returns an absolute path, since the process may run in another folder.
func findPython(python string) (string, error) {
	usual := "python3"
	if runtime.GOOS == "windows" {
		usual = "python"
	}
	path, err := exec.LookPath(cmp.Or(python, usual))
	if err != nil {
		return "", fmt.Errorf("%w: set EVOLANE_PYTHON to a Python that has gymnasium", err)
	}
	return filepath.Abs(path)
}

// probeLanes asks how many copies of the environment can share a process.
// Whatever goes wrong with a second copy, one is safe.
func probeLanes(ctx context.Context, g *gymProcess) int {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	g.begin("probe", 0)
	answer, err := g.exchange(ctx, 1)
	if err != nil {
		return 1
	}
	return int(answer.next())
}

type gym struct {
	launcher
	lanes int
}

func (g *gym) Open(ctx context.Context) (envs.Simulator, error) {
	p, err := g.launch(ctx)
	if err != nil {
		return nil, err
	}
	frame := envs.NewFrame(g.spec, g.lanes)
	frame.Sequential, frame.Truncated = true, make([]bool, g.lanes)
	return &gymProcess{process: p, spec: g.spec, frame: frame}, nil
}
