package bridge

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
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
	// firstResetTimeout is what any call to a simulator may take by default.
	firstResetTimeout = 10 * time.Minute
)

// GymOptions say how a Gymnasium environment is made.
type GymOptions struct {
	Arguments    json.RawMessage   `json:"arguments,omitempty" help:"keyword arguments of gymnasium.make, passed exactly as written"`
	Parameters   map[string]string `json:"parameters,omitempty" help:"attributes of the environment to set before each reset, as numbers or expressions such as uniform(32, 48)"`
	Directory    string            `json:"directory" help:"folder that Python runs in and imports your module from; by default that of the experiment file"`
	MaxSteps     int               `json:"max_steps" help:"step limit of an episode; 0 takes the environment's own, or 10000"`
	Lanes        int               `json:"lanes" help:"copies of the environment in one Python process; 0 takes 32 if they are fast and independent, else 1"`
	Baseline     string            `json:"baseline,omitempty" help:"your own controller, to learn from and to compare with, as MODULE:NAME of a class or function"`
	StartTimeout time.Duration     `json:"start_timeout" help:"time limit for importing and making the environment; 0s is 2m"`
}

// Gym returns the Gymnasium environment with an ID such as "Pendulum-v1" or
// "my_module:MyEnv-v0". An empty python means the interpreter on the PATH.
func Gym(ctx context.Context, python, id string, options GymOptions) (envs.Task, error) {
	if options.Lanes < 0 || options.Lanes > maxLanes {
		return nil, fmt.Errorf("lanes is %d, and must be from 0 to %d", options.Lanes, maxLanes)
	}
	python, err := findPython(python, "gymnasium")
	if err != nil {
		return nil, err
	}
	arguments, err := checkArguments(options.Arguments)
	if err != nil {
		return nil, err
	}
	drawn, err := compileParameters(options.Parameters)
	if err != nil {
		return nil, err
	}
	files := &sources{directory: options.Directory}
	files.addArguments(arguments)
	arguments, err = json.Marshal(map[string]any{"id": id, "keywords": arguments, "max_steps": options.MaxSteps, "baseline": options.Baseline, "parameters": drawn.names})
	if err != nil {
		return nil, err
	}
	task := &gym{launcher{sources: files, parameters: drawn, arguments: arguments, start: func(ctx context.Context) (*process, error) {
		return startPython(ctx, python, gymScript, options.Directory)
	}}, options.Lanes}
	p, err := task.first(ctx, "gym:"+id, options.MaxSteps, options.StartTimeout)
	if err != nil {
		return nil, err
	}
	first := gymSimulator{&gymProcess{process: p}, files}
	defer first.Close()
	// The simulator's own limit counts too, where the options set a longer one.
	task.spec.MaxSteps = cmp.Or(task.description.MaxSteps, task.spec.MaxSteps)
	if len(task.spec.Actions.Choices) > 0 {
		if task.spec.Actions.Masked, err = offersMask(ctx, first.gymProcess, max(options.StartTimeout, firstResetTimeout)); err != nil {
			return nil, err
		}
	}
	if task.lanes == 0 {
		task.lanes = probeLanes(ctx, first.gymProcess)
	}
	return task, context.Cause(ctx)
}

// offersMask asks whether a reset gives info["action_mask"].
func offersMask(ctx context.Context, g *gymProcess, limit time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer to a reset within %v (start_timeout)", limit))
	defer cancel()
	g.begin("mask", 0)
	answer, err := g.exchange(ctx, 1)
	return err == nil && answer.next() != 0, err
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
	if g.spec.Actions.Masked {
		frame.Legal = slices.Repeat([]bool{true}, g.spec.Actions.Outputs()*g.lanes)
	}
	return gymSimulator{&gymProcess{process: p, spec: g.spec, frame: frame, parameters: g.parameters}, g.sources}, nil
}

// As is for batches that ignored an action mask, and for those of format 1,
// which went by the outermost of an environment's step limits.
func (g *gym) As(stored envs.Spec) envs.Task {
	earlier := *g
	earlier.spec.Actions.Masked = g.spec.Actions.Masked && stored.Actions.Masked
	if stored.MaxSteps == cmp.Or(g.description.OuterSteps, defaultMaxSteps) {
		earlier.spec.MaxSteps = stored.MaxSteps
	}
	return &earlier
}

type gymSimulator struct {
	*gymProcess
	files *sources
}

// Close takes the script's last line, which lists the user's files that it has loaded.
func (g gymSimulator) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	stop := g.killWith(ctx)
	_ = g.input.Close() // The process may have ended.
	var loaded []string
	if json.NewDecoder(g.replies).Decode(&loaded) == nil {
		g.files.add(loaded...)
	}
	stop()
	return g.process.Close()
}
