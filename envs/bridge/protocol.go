package bridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"time"

	"github.com/evolane/evolane/envs"
)

const (
	protocolVersion = 1
	// taskVersion rises when the bridge would give a simulator other seeds or actions.
	taskVersion = 1
	// defaultMaxSteps ends the episodes of a simulator that names no limit.
	defaultMaxSteps = 10_000
	// defaultStartTimeout leaves room for heavy imports.
	defaultStartTimeout = 2 * time.Minute
)

type request struct {
	Request    string             `json:"request"`
	Protocol   int                `json:"protocol,omitempty"`
	Arguments  json.RawMessage    `json:"arguments,omitempty"`
	Seed       *int32             `json:"seed,omitempty"`
	Parameters map[string]float64 `json:"parameters,omitempty"`
	Action     []float64          `json:"action,omitempty"`
	Network    json.RawMessage    `json:"network,omitempty"`
	Baseline   bool               `json:"baseline,omitempty"`
}

// seedOf returns 31 bits of a seed, which every language's JSON and generators can take.
func seedOf(seed uint64) *int32 { return new(int32(seed & math.MaxInt32)) }

type reply struct {
	Error string `json:"error"`
	// Info is the program's own.
	Info json.RawMessage `json:"info"`

	Protocol     int               `json:"protocol"`
	Mode         string            `json:"mode"`
	Observations int               `json:"observations"`
	Actions      envs.ActionSpace  `json:"actions"`
	MaxSteps     int               `json:"max_steps"`
	Software     map[string]string `json:"software"`
	Files        []string          `json:"files"`
	Baseline     string            `json:"baseline"`
	Threshold    *float64          `json:"threshold"`
	Parameters   []string          `json:"parameters"`
	Names        envs.Names        `json:"names"`

	Advice []number `json:"baseline_action"`

	Observation []number `json:"observation"`
	Reward      number   `json:"reward"`
	Terminated  bool     `json:"terminated"`
	Truncated   bool     `json:"truncated"`

	Fitness number `json:"fitness"`
	Steps   int    `json:"steps"`

	// Only the Gymnasium script sends these. OuterSteps is the outermost of several step limits.
	Layouts    *envs.Layouts `json:"layouts"`
	OuterSteps int           `json:"outer_steps"`
}

// number tells a missing value from null, which stands for one that is not finite.
type number struct {
	value float64
	given bool
}

func (n *number) UnmarshalJSON(data []byte) error {
	*n = number{math.NaN(), true}
	return json.Unmarshal(data, &n.value)
}

var (
	objectStart = regexp.MustCompile(`\{\s*"`)
	replyKey    = regexp.MustCompile(`"(error|protocol|observations?|actions|reward|terminated|fitness|baseline_action)"\s*:`)
	// notFinite matches what Python and C print where JSON has no number.
	notFinite = regexp.MustCompile(`(?i)([:,\[]\s*)[-+]?(nan|inf|infinity)\b`)
	nullBound = regexp.MustCompile(`"(low|high)"\s*:\s*\[[^\]]*null`)
)

// parseReply returns nil for a line that is only something that the program printed.
func parseReply(line []byte) (*reply, error) {
	at := objectStart.FindIndex(line)
	if at == nil || !replyKey.Match(line[at[0]:]) {
		return nil, nil
	}
	line = line[at[0]:]
	text := line
	if !json.Valid(text) {
		text = notFinite.ReplaceAll(line, []byte("${1}null"))
	}
	answer, decoder := &reply{}, json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // A "done" for "terminated" must not pass unnoticed.
	if err := decoder.Decode(answer); err != nil {
		return nil, fmt.Errorf("cannot read the reply %#.200q: %w", line, err)
	}
	if len(answer.Actions.Low) > 0 && nullBound.Match(text) {
		return nil, fmt.Errorf("the actions are unbounded in the reply %#.200q", line)
	}
	return answer, nil
}

// launcher starts the processes of one task.
type launcher struct {
	*sources
	start      func(context.Context) (*process, error)
	arguments  json.RawMessage
	parameters parameters
	// description is what the first process said of itself, and spec follows from it.
	description *reply
	spec        envs.Spec
}

func (l *launcher) Spec() envs.Spec { return l.spec }

// CutSeed makes the task an [envs.SeedCutter].
func (*launcher) CutSeed(seed uint64) uint64 { return uint64(*seedOf(seed)) }

// first starts the process whose description defines the task.
func (l *launcher) first(ctx context.Context, name string, maxSteps int, limit time.Duration) (*process, error) {
	limit = cmp.Or(limit, defaultStartTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %v (start_timeout): a reply must end its line and be flushed", limit))
	defer cancel()
	p, d, err := l.describe(ctx)
	if err != nil {
		return nil, err
	}
	l.description = d
	l.spec = envs.Spec{
		Name: name, Version: taskVersion, Observations: d.Observations, Actions: d.Actions, Layouts: d.Layouts,
		MaxSteps: cmp.Or(maxSteps, d.MaxSteps, defaultMaxSteps), Software: d.Software,
		Baseline: d.Baseline, Threshold: d.Threshold, Names: d.Names,
	}
	if d.Protocol != protocolVersion {
		err = fmt.Errorf(`"protocol" is %d, and this build speaks %d`, d.Protocol, protocolVersion)
	} else {
		err = cmp.Or(l.spec.Check(), l.parameters.checkOffered(d.Parameters))
	}
	if err != nil {
		return nil, p.fail("describe", err)
	}
	return p, nil
}

// launch starts a further process, which must be the same task as the first.
func (l *launcher) launch(ctx context.Context) (*process, error) {
	p, d, err := l.describe(ctx)
	if err == nil && !reflect.DeepEqual(d, l.description) {
		return nil, p.fail("describe", fmt.Errorf("its spaces or software have changed since the run began: it now has %d observations, actions %v and software %v", d.Observations, d.Actions, d.Software))
	}
	return p, err
}

func (l *launcher) describe(ctx context.Context) (*process, *reply, error) {
	p, err := l.start(ctx)
	if err != nil {
		return nil, nil, err
	}
	d, err := p.call(ctx, request{Request: "describe", Protocol: protocolVersion, Arguments: l.arguments}, false)
	if err != nil {
		return nil, nil, err
	}
	l.add(d.Files...)
	d.Info, d.Files = nil, nil
	return p, d, nil
}

// checkArguments returns a user's arguments as a JSON object.
func checkArguments(arguments json.RawMessage) (json.RawMessage, error) {
	var object map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &object) != nil {
		return nil, fmt.Errorf("the arguments must map names to values, and are %#.200q", arguments)
	}
	if len(object) == 0 {
		return json.RawMessage("{}"), nil
	}
	return arguments, nil
}
