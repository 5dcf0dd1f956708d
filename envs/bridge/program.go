package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/evolane/evolane/envs"
)

// ProgramOptions name a program that speaks the JSON-lines protocol.
type ProgramOptions struct {
	Command      []string          `json:"command" help:"the program and its command-line arguments, as a list; no shell reads them"`
	Directory    string            `json:"directory" help:"folder that the program runs in; by default that of the experiment file"`
	Arguments    json.RawMessage   `json:"arguments,omitempty" help:"sent to the program exactly as written"`
	Parameters   map[string]string `json:"parameters,omitempty" help:"sent with each episode's seed, as numbers or expressions such as uniform(32, 48)"`
	MaxSteps     int               `json:"max_steps" help:"step limit of an episode; 0 takes the program's own, or 10000"`
	StartTimeout time.Duration     `json:"start_timeout" help:"time limit of the program's first reply; 0s is 2m"`
}

// Program runs a program once, to ask what it simulates. The task is a
// [envs.Stepper] or a [envs.Scorer], as the program chooses.
func Program(ctx context.Context, options ProgramOptions) (envs.Task, error) {
	if len(options.Command) == 0 {
		return nil, errors.New("the task needs a command, such as [python3, simulator.py]")
	}
	arguments, err := checkArguments(options.Arguments)
	if err != nil {
		return nil, err
	}
	l := &launcher{sources: &sources{directory: options.Directory}, arguments: arguments}
	if l.parameters, err = compileParameters(options.Parameters); err != nil {
		return nil, err
	}
	l.start = func(context.Context) (*process, error) { return start(options.Command, options.Directory) }
	l.addCommand(options.Command)
	l.addArguments(arguments)
	p, err := l.first(ctx, "program", options.MaxSteps, options.StartTimeout)
	if errors.Is(err, exec.ErrNotFound) && strings.Contains(options.Command[0], " ") {
		return nil, fmt.Errorf("%w: no shell splits the command, so write it as a list, such as [python3, simulator.py]", err)
	}
	if err != nil {
		return nil, err
	}
	defer p.Close()
	switch mode := l.description.Mode; mode {
	case "step":
		return stepper{envs.Single(l.spec, func(ctx context.Context) (envs.Environment, error) {
			p, err := l.launch(ctx)
			return &program{process: p, maxSteps: l.spec.MaxSteps, parameters: l.parameters}, err
		}), l.sources, l}, nil
	case "episode":
		return scorer{l}, nil
	default:
		return nil, p.fail("describe", fmt.Errorf(`"mode" is %q, not "step" or "episode"`, mode))
	}
}

type stepper struct {
	envs.Stepper
	*sources
	envs.SeedCutter
}

type scorer struct{ *launcher }

func (s scorer) OpenJudge(ctx context.Context) (envs.Judge, error) {
	p, err := s.launch(ctx)
	return &program{process: p, parameters: s.parameters}, err
}

// program is an [envs.Environment] and an [envs.Judge].
type program struct {
	*process
	steps, maxSteps int
	parameters      parameters
	// info is the last step's.
	info json.RawMessage
}

func (p *program) Reset(ctx context.Context, seed uint64) ([]float64, error) {
	p.steps = 0
	answer, err := p.begin(ctx, request{Request: "reset"}, seed)
	if err != nil {
		return nil, err
	}
	return values(answer.Observation), nil
}

// begin makes the request that starts an episode.
func (p *program) begin(ctx context.Context, r request, seed uint64) (answer *reply, err error) {
	r.Seed = seedOf(seed)
	if r.Parameters, err = p.parameters.named(seed); err != nil {
		return nil, err
	}
	return p.call(ctx, r, true)
}

func (p *program) Step(ctx context.Context, action []float64) (envs.Outcome, error) {
	r := request{Request: "step", Action: action}
	p.steps++
	// No later request would show that the reply to an episode's last step was a duplicate.
	answer, err := p.call(ctx, r, p.steps == p.maxSteps)
	if err != nil {
		return envs.Outcome{}, err
	}
	if !answer.Reward.given {
		return envs.Outcome{}, p.fail(r.Request, errors.New(`the reply has no "reward"`))
	}
	p.info = answer.Info
	return envs.Outcome{Observation: values(answer.Observation), Reward: answer.Reward.value, Terminated: answer.Terminated, Truncated: answer.Truncated}, nil
}

func (p *program) Advise(ctx context.Context, _ int) ([]float64, error) {
	answer, err := p.call(ctx, request{Request: "baseline"}, false)
	if err != nil {
		return nil, err
	}
	return values(answer.Advice), nil
}

func (p *program) Info(context.Context, int) (map[string]float64, error) {
	return numbersIn(p.info), nil
}

func (p *program) Score(ctx context.Context, network []byte, episode envs.Episode) (fitness float64, steps int, err error) {
	r := request{Request: "score", Network: network, Baseline: network == nil}
	answer, err := p.begin(ctx, r, episode.Seed)
	switch {
	case err != nil:
		return 0, 0, err
	case !answer.Fitness.given:
		return 0, 0, p.fail(r.Request, errors.New(`the reply has no "fitness"`))
	}
	return answer.Fitness.value, answer.Steps, nil
}

func values(numbers []number) []float64 {
	list := make([]float64, len(numbers))
	for i, n := range numbers {
		list[i] = n.value
	}
	return list
}
