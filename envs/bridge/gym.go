package bridge

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/evolane/evolane/envs"
)

//go:embed gym_bridge.py
var gymScript string

const (
	maxLanes = 1024
	// probeTimeout bounds the search for lanes. An environment that needs longer has no use for them.
	probeTimeout = 5 * time.Second
)

// GymOptions say how a Gymnasium environment is made.
type GymOptions struct {
	Arguments    json.RawMessage `json:"arguments,omitempty" help:"keyword arguments of gymnasium.make, passed exactly as written"`
	Directory    string          `json:"directory" help:"folder that Python runs in and imports your module from; empty is the current one"`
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
		task.lanes = probeLanes(ctx, p)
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
func probeLanes(ctx context.Context, p *process) int {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	answer, err := p.call(ctx, request{Request: "probe"})
	if err != nil {
		return 1
	}
	return max(1, answer.Lanes)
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
	return &gymProcess{process: p, frame: frame, observations: g.spec.Observations}, nil
}

// gymProcess steps all its lanes in one round trip, and packs their numbers as
// float64 bytes: both cost more than a step of a small environment otherwise.
type gymProcess struct {
	*process
	frame        *envs.Frame
	observations int
	packed       []byte
}

func (g *gymProcess) Frame() *envs.Frame { return g.frame }

func (g *gymProcess) Reset(ctx context.Context, lane int, episode envs.Episode) error {
	packed, err := g.exchange(ctx, request{Request: "reset", Lane: lane, Lanes: g.frame.Lanes, Seed: seedOf(episode.Seed)}, g.observations)
	if err == nil {
		g.observe(lane, &packed)
	}
	return err
}

// Step sends each active lane's number and action. It gets their observations,
// and then the reward and the two flags of each.
func (g *gymProcess) Step(ctx context.Context) error {
	frame := g.frame
	var active []int
	g.packed = g.packed[:0]
	for lane, isActive := range frame.Active {
		if !isActive {
			continue
		}
		active = append(active, lane)
		g.pack(float64(lane))
		for at := lane; at < len(frame.Action); at += frame.Lanes {
			g.pack(frame.Action[at])
		}
	}
	packed, err := g.exchange(ctx, request{Request: "step", Packed: g.packed}, len(active)*(g.observations+3))
	if err != nil {
		return err
	}
	for _, lane := range active {
		g.observe(lane, &packed)
	}
	for _, lane := range active {
		frame.Reward[lane], frame.Terminated[lane], frame.Truncated[lane] = packed.next(), packed.next() != 0, packed.next() != 0
	}
	return nil
}

func (g *gymProcess) pack(x float64) {
	g.packed = binary.NativeEndian.AppendUint64(g.packed, math.Float64bits(x))
}

func (g *gymProcess) exchange(ctx context.Context, r request, numbers int) (packedNumbers, error) {
	answer, err := g.call(ctx, r)
	if err != nil {
		return nil, err
	}
	if len(answer.Packed) != 8*numbers {
		return nil, g.fail(r, errors.New("an observation or a reward has another size than its space declares"))
	}
	return answer.Packed, nil
}

func (g *gymProcess) observe(lane int, packed *packedNumbers) {
	for i := range g.observations {
		g.frame.Observation[i*g.frame.Lanes+lane] = packed.next()
	}
}

type packedNumbers []byte

func (p *packedNumbers) next() float64 {
	bits := binary.NativeEndian.Uint64(*p)
	*p = (*p)[8:]
	return math.Float64frombits(bits)
}
