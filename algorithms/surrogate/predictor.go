package surrogate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Kind says which model the loop breeds on.
type Kind int

// The kinds of model.
const (
	// GaussianProcess is the paper's [Model].
	GaussianProcess Kind = iota
	// Dynamics rates a genome by episodes in a learned simulator.
	Dynamics
)

var kindNames = []string{"gaussian-process", "dynamics"}

// MarshalText implements [encoding.TextMarshaler].
func (k Kind) MarshalText() ([]byte, error) { return []byte(kindNames[k]), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *Kind) UnmarshalText(text []byte) error {
	i := slices.Index(kindNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("%q is neither %s", text, strings.Join(kindNames, " nor "))
	}
	*k = Kind(i)
	return nil
}

// predictor is a model as the loop uses it.
type predictor interface {
	// prepare asks of some true evaluations what it learns from, besides fitness, and observe takes that.
	prepare([]evolve.Request)
	observe([]evolve.Result)
	// update readies it for a round, and says whether that is one in which to fit it.
	update(ctx context.Context, at strategy.Position, refit bool) error
	predict([]evolve.Member) []Prediction
	// forget drops what it has observed, which a new stage of a curriculum makes meaningless.
	forget()
	// state returns what it remembers beyond the loop's state, or nil.
	state() any
}

// process is the Gaussian process as a predictor. All that it knows is in the loop's state.
type process struct {
	*Model
	loop *loop
}

func newProcess(l *loop, kernel strategy.Part[Kernel]) (p process, err error) {
	if weights := l.setup.Problem.Inputs * l.setup.Problem.Outputs; weights > MaxWeights {
		return p, evolve.Refuse("algorithm", "its model takes networks of up to %d weights, and this task's start with %d", MaxWeights, weights)
	}
	p = process{NewModel(strategy.Section[evolve.Mutation](l.setup.Settings, "mutation"), l.settings.Reading, l.setup.Pool), l}
	if kernel.New != nil {
		p.Kernel, err = kernel.New(l.setup)
	}
	return p, err
}

func (process) prepare([]evolve.Request) {}
func (process) observe([]evolve.Result)  {}
func (process) forget()                  {}
func (process) state() any               { return nil }

func (p process) update(_ context.Context, at strategy.Position, refit bool) error {
	s := &p.loop.state
	p.Train(s.Training)
	if refit {
		s.Theta = new(p.Fit(p.loop.setup.Key.For("fit").At(at.Rows), s.Theta, p.loop.settings.FitSet))
	}
	*s.Theta = p.Condition(*s.Theta)
	return nil
}

func (p process) predict(members []evolve.Member) []Prediction { return p.Predict(members) }
