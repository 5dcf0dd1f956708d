package relay

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/internal/numeric/linalg"
	"github.com/evolane/evolane/internal/numeric/stats"
)

// model is the surrogate. It estimates the discounted reward that follows an
// observation, by ridge regression on each scaled input and its square.
type model struct {
	// Runs holds the newest episodes, oldest first.
	Runs    []run
	Weights []float64
}

const (
	// The model learns from this many legs, or from one generation if that has more.
	memory = 1000
	ridge  = 10
	// λ is how far a leg's return trusts the rewards of later legs over the model.
	λ = 0.25
	// Each sweep fits the model to returns that its last fit completed.
	sweeps = 4
)

// run is an episode in legs. One that failed has none.
type run struct {
	Rewards []float64
	// States holds the observation before each leg, and after the last if the
	// episode was only cut off. It is empty if the children had whole evaluations.
	States [][]float32
}

func runOf(result evolve.Result) run {
	switch o := result.Observed; {
	case result.Failed:
		return run{}
	case o == nil || len(o.Rewards) == 0:
		return run{Rewards: []float64{result.Fitness}}
	default:
		return run{o.Rewards, o.States}
	}
}

// score returns, for each leg, how much more came of it than its first state promised.
func (s *Search) score(runs []run) (scores [][]float64, correlation *float64) {
	if s.Horizon == 0 || slices.ContainsFunc(runs, func(r run) bool { return len(r.States) < len(r.Rewards) }) {
		for _, r := range runs {
			scores = append(scores, r.Rewards)
		}
		return scores, nil
	}
	m, γ := &s.State.Model, exact.Exp(-float64(s.Leg)/s.Horizon)
	m.remember(runs)
	features := make([][][]float64, len(m.Runs))
	for i, r := range m.Runs {
		for _, state := range r.States {
			features[i] = append(features[i], featuresOf(state, s.State.Parent.Scaling))
		}
	}
	newest := features[len(features)-len(runs):]
	if len(m.Weights) == 0 {
		m.Weights = make([]float64, 1+2*s.Problem.Inputs)
	}
	correlation = m.judge(runs, newest, γ)
	m.fit(features, γ)
	for i, r := range runs {
		returns := m.returns(r, newest[i], γ, λ)
		for leg := range returns {
			returns[leg] -= m.value(newest[i][leg])
		}
		scores = append(scores, returns)
	}
	return scores, correlation
}

func (m *model) remember(runs []run) {
	m.Runs = append(m.Runs, runs...)
	first := len(m.Runs)
	for legs := 0; first > 0 && (legs < memory || len(m.Runs)-first < len(runs)); legs += max(1, len(m.Runs[first].Rewards)) {
		first--
	}
	m.Runs = m.Runs[first:]
}

// featuresOf clips the inputs, so that no rare state rules the fit.
func featuresOf(state []float32, scaling *genome.Scaling) []float64 {
	features := append(make([]float64, 0, 1+2*len(state)), 1)
	for i, observed := range state {
		x := float64(observed)
		if scaling != nil {
			x = (x - scaling.Shift[i]) * scaling.Scale[i]
		}
		x = min(max(x, -5), 5)
		features = append(features, x, x*x/2)
	}
	return features
}

func (m *model) value(features []float64) (sum float64) {
	for i, x := range features {
		sum = math.FMA(m.Weights[i], x, sum)
	}
	return sum
}

// returns gives the λ-return from the start of each leg (Sutton, 1988).
func (m *model) returns(r run, features [][]float64, γ, λ float64) []float64 {
	returns := slices.Clone(r.Rewards)
	for leg := len(returns) - 1; leg >= 0; leg-- {
		if leg+1 == len(features) {
			continue
		}
		rest := m.value(features[leg+1])
		if leg+1 < len(returns) {
			rest = math.FMA(λ, returns[leg+1]-rest, rest)
		}
		returns[leg] = math.FMA(γ, rest, returns[leg])
	}
	return returns
}

// judge holds the model against episodes that it has not been fitted to.
func (m *model) judge(runs []run, features [][][]float64, γ float64) *float64 {
	var forecasts, outcomes []float64
	for i, r := range runs {
		for leg, outcome := range m.returns(r, features[i], γ, 1) {
			forecasts, outcomes = append(forecasts, m.value(features[i][leg])), append(outcomes, outcome)
		}
	}
	if ρ, defined := stats.RankCorrelation(forecasts, outcomes); defined {
		return &ρ
	}
	return nil
}

func (m *model) fit(features [][][]float64, γ float64) {
	var rows [][]float64
	for i, r := range m.Runs {
		rows = append(rows, features[i][:len(r.Rewards)]...)
	}
	if len(rows) == 0 {
		return
	}
	// The first weight is the mean, which is not pulled toward 0.
	penalties := slices.Repeat([]float64{ridge}, len(m.Weights))
	penalties[0] = 1e-6
	regression := linalg.NewRidge(rows, penalties)
	for range sweeps {
		var targets []float64
		for i, r := range m.Runs {
			targets = append(targets, m.returns(r, features[i], γ, λ)...)
		}
		m.Weights = regression.Fit(targets)
	}
}
